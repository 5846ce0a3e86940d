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

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|it| it.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "examples/README.md"].map(|it| root.join(it));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    let mut broken = Vec::new();
    for page in pages.chain(others).filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|it| Some(it.split_once(')')?.0));
        for link in links.filter(|it| !it.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            if !target.exists()
                || !heading.is_empty() && !std::fs::read_to_string(target).is_ok_and(has_heading)
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
