//! Copies of a table that share whatever has not changed between them.
//!
//! A [`Snapshot`](crate::world::Snapshot) is made of these. They also serve for data of your own
//! that must be rolled back with it.
//!
//! ```
//! use hit_test_2d::archive::{Archive, Edits};
//!
//! let (mut scores, mut edits) = (vec![7; 1000], Edits::default());
//! let saved = Archive::default().updated(&edits, 1000, |row| Some(scores[row as usize]));
//!
//! scores[500] = 0;
//! edits.note(500);
//! let outdated: Vec<_> = saved.outdated(&edits, 1000).collect();
//! assert!(outdated.contains(&(500, Some(&7))) && outdated.len() < 50);
//! ```

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

/// Rows are copied a page at a time. It is small, as a few that move may lie among many that rest.
const PAGE: usize = 16;

/// Pages are passed over a book at a time.
const BOOK: usize = 32;

/// When a page or a book was last edited.
type Stamp = u64;

/// Tells which rows of a table have been edited. It keeps nothing until the table is first archived.
#[derive(Debug)]
pub struct Edits {
    /// Stamps of different tables say nothing about each other.
    table: usize,
    is_watched: AtomicBool,
    clock: Stamp,
    pages: Vec<Stamp>,
    books: Vec<Stamp>,
}

impl Default for Edits {
    fn default() -> Self {
        static TABLES: AtomicUsize = AtomicUsize::new(0);
        let (table, is_watched) = (TABLES.fetch_add(1, Relaxed), AtomicBool::new(false));
        Self { table, is_watched, clock: 0, pages: Vec::new(), books: Vec::new() }
    }
}

impl Edits {
    /// Call this whenever a row is added, changed or removed.
    #[inline]
    pub fn note(&mut self, row: u32) {
        if self.is_watched() {
            let page = row as usize / PAGE;
            if page >= self.pages.len() {
                self.pages.resize(page + 1, 0);
                self.books.resize(page / BOOK + 1, 0);
            }
            self.clock += 1;
            (self.pages[page], self.books[page / BOOK]) = (self.clock, self.clock);
        }
    }

    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.is_watched.load(Relaxed)
    }

    fn of_page(&self, page: usize) -> Stamp {
        self.pages.get(page).copied().unwrap_or(0)
    }

    fn of_book(&self, book: usize) -> Stamp {
        self.books.get(book).copied().unwrap_or(0)
    }
}

/// The rows of a table as they once were. Clones share them.
#[derive(Clone, Debug)]
pub struct Archive<T> {
    table: Option<usize>,
    books: Vec<Arc<Book<T>>>,
}

/// One without a stamp has been rewritten, and so is like none in the table.
#[derive(Clone, Debug)]
struct Book<T> {
    stamp: Option<Stamp>,
    pages: [Page<T>; BOOK],
    /// Each row after its key, in order. Made when first asked for.
    index: OnceBox<Vec<(u32, u32)>>,
}

#[derive(Clone, Debug)]
struct Page<T> {
    stamp: Option<Stamp>,
    /// Only those that exist, each with its number.
    rows: Option<Arc<[(u32, T)]>>,
}

impl<T> Default for Archive<T> {
    fn default() -> Self {
        Self { table: None, books: Vec::new() }
    }
}

impl<T: Clone> Archive<T> {
    /// The table as it is now, with no row from `len` on. Only rows near an edit are `read`, and the
    /// others are shared with this archive.
    #[must_use]
    pub fn updated(&self, edits: &Edits, len: usize, read: impl Fn(u32) -> Option<T>) -> Self {
        edits.is_watched.store(true, Relaxed);
        let mut rows = Vec::with_capacity(PAGE);
        let mut page = |page: usize| match self.current_page(edits, page) {
            Some(known) => known.clone(),
            None => {
                let numbers = rows_of(page).take_while(|&row| (row as usize) < len);
                rows.extend(numbers.filter_map(|row| Some((row, read(row)?))));
                let rows = (!rows.is_empty()).then(|| rows.drain(..).collect());
                Page { stamp: Some(edits.of_page(page)), rows }
            }
        };
        let books = (0..len.div_ceil(PAGE * BOOK)).map(|book| {
            self.current_book(edits, book).cloned().unwrap_or_else(|| {
                let pages = core::array::from_fn(|nth| page(book * BOOK + nth));
                Arc::new(Book { stamp: Some(edits.of_book(book)), pages, index: OnceBox::new() })
            })
        });
        Self { table: Some(edits.table), books: books.collect() }
    }

    /// At least the rows that are no longer in the table as they are here, in order, each with what
    /// it is here. The table has no row from `len` on.
    pub fn outdated<'a>(
        &'a self,
        edits: &Edits,
        len: usize,
    ) -> impl Iterator<Item = (u32, Option<&'a T>)> + use<'a, T> {
        let pages: Vec<_> = (0..len.div_ceil(PAGE * BOOK).max(self.books.len()))
            .filter(|&book| self.current_book(edits, book).is_none())
            .flat_map(|book| book * BOOK..(book + 1) * BOOK)
            .filter(|&page| self.current_page(edits, page).is_none())
            .collect();
        pages.into_iter().flat_map(|page| {
            let mut rows = self.page(page).and_then(|it| it.rows.as_deref()).unwrap_or_default();
            rows_of(page).map(move |row| match rows {
                [(first, value), rest @ ..] if *first == row => {
                    rows = rest;
                    (row, Some(value))
                }
                _ => (row, None),
            })
        })
    }

    /// A row, if it exists.
    pub fn get(&self, row: u32) -> Option<&T> {
        let rows = self.page(row as usize / PAGE)?.rows.as_deref()?;
        rows.iter().find(|it| it.0 == row).map(|it| &it.1)
    }

    /// The rows with some key, in order. Those that do not exist have the key 0. `key_of` must always be
    /// the same, as the work is shared between archives.
    pub(crate) fn rows_with(&self, key: u32, key_of: fn(&T) -> u32) -> impl Iterator<Item = u32> {
        self.books.iter().enumerate().flat_map(move |(nth, book)| {
            let index = book.index.get_or_init(|| {
                let rows = (nth * BOOK..(nth + 1) * BOOK).flat_map(rows_of);
                let mut index: Vec<_> =
                    rows.map(|row| (self.get(row).map_or(0, key_of), row)).collect();
                index.sort_unstable();
                Box::new(index)
            });
            let from_first = &index[index.partition_point(|it| it.0 < key)..];
            from_first.iter().take_while(move |it| it.0 == key).map(|it| it.1)
        })
    }

    /// Replaces each row that `change` returns a value for. Clones stay as they are.
    pub fn rewrite(&mut self, mut change: impl FnMut(&T) -> Option<T>) {
        let mut changes = Vec::new();
        for book in &mut self.books {
            for page in 0..BOOK {
                let rows = book.pages[page].rows.as_deref().unwrap_or_default().iter().enumerate();
                changes.extend(rows.filter_map(|(nth, (_, value))| Some((nth, change(value)?))));
                for (nth, value) in changes.drain(..) {
                    let Book { stamp, pages, index } = Arc::make_mut(book);
                    (*stamp, pages[page].stamp, *index) = (None, None, OnceBox::new());
                    if let Some(rows) = &mut pages[page].rows {
                        Arc::make_mut(rows)[nth].1 = value;
                    }
                }
            }
        }
    }

    /// Whether it is an archive of the table with these edits.
    pub(crate) fn is_of(&self, edits: &Edits) -> bool {
        self.table == Some(edits.table)
    }

    fn page(&self, page: usize) -> Option<&Page<T>> {
        Some(&self.books.get(page / BOOK)?.pages[page % BOOK])
    }

    fn current_page(&self, edits: &Edits, page: usize) -> Option<&Page<T>> {
        self.page(page).filter(|it| self.is_of(edits) && it.stamp == Some(edits.of_page(page)))
    }

    fn current_book(&self, edits: &Edits, book: usize) -> Option<&Arc<Book<T>>> {
        self.books.get(book).filter(|it| self.is_of(edits) && it.stamp == Some(edits.of_book(book)))
    }
}

fn rows_of(page: usize) -> impl Iterator<Item = u32> {
    (page * PAGE..(page + 1) * PAGE).map(|row| row as u32)
}
