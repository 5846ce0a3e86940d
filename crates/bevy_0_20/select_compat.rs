//! Makes a crate use its `compat_next.rs` in place of `compat.rs`.

fn main() {
    println!("cargo::rustc-cfg=bevy_next");
    println!("cargo::rerun-if-changed=../select_compat.rs");
}
