//! Each limit of the language, just below it and just past it.

use crate::support::{COUNTDOWN, zug, zug_with_input};

#[track_caller]
fn fits(text: &str) {
    zug_with_input(
        "check - --memory 2GiB --time 200s",
        &format!("{COUNTDOWN}{text}\n"),
    )
    .exits(0);
}

#[track_caller]
fn is_refused(text: &str, limit: &str) {
    zug_with_input(
        "check - --memory 2GiB --time 200s",
        &format!("{COUNTDOWN}{text}\n"),
    )
    .exits(2)
    .remarks(limit);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| line(n) + "\n").collect()
}

#[test]
fn a_file_has_up_to_4_mib() {
    let comment = |size: usize| "#".repeat(size - COUNTDOWN.len() - 1);
    fits(&comment(4 << 20));
    is_refused(&comment((4 << 20) + 1), "4 MiB");
    is_refused(&format!("const c = {}?", " ".repeat(4_000_000)), "? :");
}

#[test]
fn nesting_goes_200_deep() {
    let wrapped =
        |open: &str, core: &str, close: &str, n: usize| open.repeat(n) + core + &close.repeat(n);
    let shapes: [&dyn Fn(usize) -> String; 7] = [
        &|n| format!("expect {}", wrapped("(", "true", ")", n)),
        &|n| format!("expect {} == 1", wrapped("abs(", "1", ")", n)),
        &|n| format!("expect {} or true", wrapped("not ", "true", "", n)),
        &|n| format!("expect {} == 1", wrapped("1 ** ", "1", "", n)),
        &|n| {
            format!(
                "setup {{ {} }}",
                wrapped("if true { ", "s = 1", " }", n - 1)
            )
        },
        &|n| format!("state t: {} = 0", wrapped("array[1] of ", "int", "", n)),
        &|n| {
            format!(
                "fn f0() = 1\n{}expect f{}() == 1",
                lines(n - 1, |i| format!("fn f{i}() = f{}()", i - 1)),
                n - 1
            )
        },
    ];
    for shape in shapes {
        fits(&shape(200));
        is_refused(&shape(201), "200 deep");
    }
    is_refused(&shapes[0](100_000), "200 deep");
}

#[test]
fn long_chains_are_no_nesting() {
    fits(&format!("expect {}0 == 100_000", "1 + ".repeat(100_000)));
    fits(&format!(
        "expect len([{}]) == 100_000",
        "s, ".repeat(100_000)
    ));
    fits(&format!(
        "setup {{ {} {{ s = 1 }} }}\nexpect plies == 1",
        "if s < 0 { s = 0 } else ".repeat(10_000)
    ));
    fits(&format!(
        "const c0 = 0\n{}expect c9999 == 9999",
        lines(9999, |i| format!("const c{i} = c{} + 1", i - 1))
    ));
    fits(&format!(
        "{}expect s=1: len(moves) == 10_001 and win",
        lines(10_000, |i| format!("move m{i} when s > 0 {{ s = 0 }}"))
    ));
}

#[test]
fn a_position_has_up_to_64_kib() {
    // The countdown's own state takes 8 bytes.
    fits("state a: array[8191] of int = 0");
    for ty in [
        "array[8192] of int = 0",
        "array[10**9] of int = 0",
        "grid[2**32, 2**32] = empty",
    ] {
        is_refused(&format!("state a: {ty}"), "64 KiB");
    }
}

#[test]
fn a_list_has_up_to_10_million_items() {
    fits("const c = reversed(1..10**7)[1]\nexpect c == 10**7");
    is_refused("const c = reversed(0..10**7)[1]", "10000000 items");
    fits("expect len(1..10**18) == 10**18 and count(n > 0 for n in 0..10**7) == 10**7");
}

#[test]
fn loops_have_a_limit_on_steps() {
    let check =
        |text: &str| zug_with_input("check - --steps 1000", &format!("{COUNTDOWN}{text}\n"));
    check("const c = sum(1..1000)").exits(0);
    check("const c = sum(1..1001)")
        .exits(2)
        .remarks("1000 steps")
        .remarks("--steps");
    is_refused("const x = sum(1..10**18)", "100000000 steps");
    let doubling = lines(40, |i| {
        format!("fn f{i}(x: int) = f{0}(x) + f{0}(x)", i - 1)
    });
    let rules = [
        "move m when s > 0 { while true { } }".to_owned(),
        "move m when s > 0 { let a = reversed(1..50_000)\n for i in 1..99 { let b = a; b[1] = s; a = b }\n s = 0 }"
            .to_owned(),
        format!("fn f0(x: int) = x\n{doubling}move m when f40(s) > 0 {{ s = 0 }}"),
    ];
    for engine in ["interpreter", "jit"] {
        let solve = |flags: &str, text: &str| {
            zug_with_input(
                &format!("solve - --engine {engine} {flags}"),
                &format!("{COUNTDOWN}{text}"),
            )
        };
        rules.iter().for_each(|text| {
            _ = solve("--steps 200000", text)
                .exits(2)
                .remarks("200000 steps")
        });
        solve(
            "--memory 100MiB",
            "move m(n in 1..10**12) when s > 0 { s = 0 }",
        )
        .exits(2)
        .remarks("steps");
    }
}

#[test]
fn rings_are_named() {
    is_refused("const a = b\nconst b = c\nconst c = a", "through `b`, `c`");
    is_refused("fn f() = g()\nfn g() = f()", "through `g`");
}

#[test]
fn a_position_has_up_to_100_000_images() {
    let ask = |step: &str| {
        zug_with_input(
            "ask - win",
            &format!("state k: int = 0\nmove m when k < 0 {{ k = 0 }}\nsymmetry {{ k = {step} }}"),
        )
    };
    ask("(k + 1) % 100_000").exits(0);
    ask("(k + 1) % 100_001").exits(2).remarks("100000 images");
    ask("k + 1").exits(2).remarks("100000 images");
}

#[test]
fn what_outgrows_the_memory_is_unknown() {
    for line in [
        "solve connect-four --all",
        "ask take-away 'sorted(1..2_000_000)'",
        "ask connect-four positions",
    ] {
        zug(&format!("{line} --memory 40MiB"))
            .exits(3)
            .remarks("memory limit")
            .remarks("--memory");
    }
}
