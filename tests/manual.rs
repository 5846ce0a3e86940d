//! Keeps the manual in step with the code.

const README: &str = include_str!("../README.md");

#[test]
fn the_readme_shows_the_minimal_example() {
    let (_, code) = include_str!("../examples/minimal.rs").split_once("use bevy::").unwrap();
    assert!(README.contains(code));
}

#[test]
fn every_page_is_listed_and_has_its_snippets_compiled() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let page = format!("docs/{}", entry.unwrap().file_name().display());
        if page.ends_with(".md") {
            assert!(
                README.contains(&page) && include_str!("../src/lib.rs").contains(&page),
                "{page}"
            );
        }
    }
}
