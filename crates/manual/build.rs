//! Cuts the recipes out of the manual, so that the tests run the very code that people copy.
//!
//! A recipe is a `rust` block that defines a function, and is named after its page and its first
//! one. Other blocks run as doctests. The tutorial's blocks add up, and its recipes are the file after each.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../docs");
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    let mut names = Vec::new();
    for entry in fs::read_dir("../../docs")? {
        let path = entry?.path();
        let Some(page) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"))
        else {
            continue;
        };
        let (mut file, mut plugins) = (String::new(), Vec::new());
        for block in fs::read_to_string(&path)?.replace('\r', "").split("```rust\n").skip(1) {
            let code = block.split("```").next().unwrap_or_default();
            if page == "tutorial" {
                let plugin = code
                    .lines()
                    .find_map(|it| it.strip_prefix("fn ")?.strip_suffix("(app: &mut App) {"));
                let plugin = plugin.expect("each step has a plugin");
                file = format!("{file}\n{code}");
                plugins.push(plugin.to_owned());
                let list = if plugins.len() == 1 {
                    plugin.into()
                } else {
                    format!("({})", plugins.join(", "))
                };
                let file = file.replace(".add_plugins(level)", &format!(".add_plugins({list})"));
                names.push(format!("{page}.{plugin}"));
                fs::write(Path::new(&out).join(format!("{page}.{plugin}.rs")), file)?;
                continue;
            }
            if let Some((function, _)) =
                code.split_once("\nfn ").and_then(|(_, rest)| rest.split_once('('))
            {
                names.push(format!("{page}.{function}"));
                fs::write(Path::new(&out).join(format!("{page}.{function}.rs")), code)?;
            }
        }
    }
    println!("cargo::rustc-env=RECIPES={}", names.join(" "));
    Ok(())
}
