#[path = "../../build/signature.rs"]
mod script;

use std::fs;

const LOCK: &str = r#"package = [
    { name = "bismar-arena", version = "1", dependencies = ["bismar-variants", "oracle"] },
    { name = "bismar-variants", version = "1", dependencies = ["libm 0.2.1"] },
    { name = "bismar-web", version = "1", dependencies = ["libm 0.1.0"] },
    { name = "libm", version = "0.1.0" },
    { name = "libm", version = "0.2.1", dependencies = ["tables"] },
    { name = "oracle", version = "3.0" },
    { name = "tables", version = "4.0", checksum = "abc" },
]"#;
const RULES: &str = "//! Rules.\n/// Two.\nfn two() -> (u8, &str) { (1 + 1, \"// a\") } // Sum.\n\
    #[cfg(test)]\nmod tests { fn asserts() {} }\nfn three() {}\n#[cfg(test)]\nconst FOUR: u8 = 4;\nfn five() {}";
const FILES: [(&str, &str); 8] = [
    ("Cargo.lock", LOCK),
    ("crates/arena/Cargo.toml", "dependencies.bismar-variants = '1'\ndev-dependencies.oracle = '3'"),
    ("crates/arena/src/lib.rs", "fn play() {}"),
    ("crates/variants/Cargo.toml", "dependencies.libm = '0.2'"),
    ("crates/variants/src/lib.rs", RULES),
    ("crates/variants/src/import/ini.rs", "fn import() {}"),
    ("crates/variants/src/tafl/tests.rs", "fn twin() {}"),
    ("crates/web/src/lib.rs", "fn page() {}"),
];

fn signature_after(old: &str, new: &str) -> String {
    assert!(FILES.iter().any(|(_, text)| text.contains(old)), "{old}");
    let workspace = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        let path = workspace.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace(old, new)).unwrap();
    }
    script::of(workspace.path()).unwrap().0
}

#[test]
fn comments_layout_tests_the_importer_and_other_crates_keep_the_signature() {
    let words = ["Rules", "Two", "Sum", "asserts", "import", "twin", "page"].map(|word| (word, "other"));
    for (old, new) in words.into_iter().chain([
        ("\n", "\r\n"),
        ("1 + 1", "1+\n1"),
        ("3.0", "3.1"),
        ("libm 0.2.1\"", "libm 0.2.1 (registry)\""),
        ("0.1.0", "0.1.1"),
    ]) {
        assert_eq!(signature_after(old, new), signature_after("", ""), "{old}");
    }
}

#[test]
fn code_that_a_ticket_runs_and_the_libraries_under_it_change_the_signature() {
    let words = ["play", "three", "five"].map(|word| (word, "other"));
    for (old, new) in words.into_iter().chain([
        ("1 + 1", "1 - 1"),
        ("// a", "// b"),
        ("0.2.1", "0.2.2"),
        ("4.0", "4.1"),
        ("abc", "abd"),
    ]) {
        assert_ne!(signature_after(old, new), signature_after("", ""), "{old}");
    }
}

#[test]
fn the_build_bears_the_signature_of_this_workspace() {
    assert_eq!(script::of(&bismar_test_support::repository()).unwrap().0, bismar_engine::SIGNATURE);
}
