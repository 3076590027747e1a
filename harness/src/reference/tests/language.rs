//! The corners of the language that the manual's examples do not reach.

use std::collections::HashMap;

use super::{assert_gives, evaluate, value};
use crate::reference::{name_is_known, seed_for, Array, Context, ElementType, Expr, Precision};

fn ty(name: &str) -> ElementType {
    name.parse().unwrap()
}

#[test]
fn results_are_numpys() {
    for (source, expected) in [
        ("2**3**2 - 10 - 1", "501"),
        ("not 1 == 2 and 0 or 1 + 1 << 1 == 4", "true"),
        ("ulong((2**64 - 1) * (2**64 - 1))", "1"),
        ("sum([2**63 - 1, 2**63 - 1, 2])", "2**64"),
        ("2**63 + 1 > 2.0**63", "true"),
        ("[-7.5 % 2, 7.5 // -2]", "[0.5, -4]"),
        ("sum([1e16, 1, -1e16])", "1.0"),
        ("x = reshape(arange(24), 2, 3, 4); x[[0, 1], :, [3, 0]]", "[[3, 7, 11], [12, 16, 20]]"),
        ("x = reshape(arange(24), 2, 3, 4); x[::-1, [2], 1:3]", "[[[21, 22]], [[9, 10]]]"),
        ("x = reshape(arange(6), 2, 3); x[x % 2 == 1]", "[1, 3, 5]"),
        ("shape(arange(5)[9:2])", "[0]"),
        ("cumsum([[1, 2], [3, 4]], axis=0)", "[[1, 2], [4, 6]]"),
        ("sum([[1, 2], [3, 4], [5, 6]], offsets=[0, 2, 3])", "[[4, 6], [5, 6]]"),
        ("mean([[1, 2], [3, 8]], axis=0, where=[[1, 0], [1, 1]])", "[2.0, 8]"),
        ("median([5, 1, 3, 9], offsets=[0, 0, 3, 4])", "[nan, 3, 9]"),
        ("argsort([[3, 1], [2, 4]], axis=0)", "[[1, 0], [0, 1]]"),
        ("sort([2**64 - 1, 0, 2**63])", "[0, 2**63, 2**64 - 1]"),
        ("argmax([1, nan, 3, nan])", "1"),
        ("bincount([1, 1], [[1, 2], [3, 4]])", "[[0, 0], [4, 6]]"),
        ("put([[1, 2], [3, 4]], [false, true], [8, 9])", "[[1, 2], [8, 9]]"),
        ("dot([1, 2], [[1, 2, 3], [4, 5, 6]])", "[9, 12, 15]"),
        ("pad([[1]], 1, 0, value=7)", "[[7, 7], [7, 1]]"),
        ("concat([[1], [2, 3]])", "[1, 2, 3]"),
        ("max(uniform(1, 1 + 0x1p-22, 1000)) < 1 + 0x1.8p-23", "true"),
    ] {
        assert_gives(source, expected);
    }
}

#[test]
fn an_error_gives_its_column_and_cause() {
    for (source, expected) in [
        ("", "column 1: expected a value, found the end"),
        ("1 + cumsun(x)", "column 5: unknown function `cumsun`; did you mean `cumsum`?"),
        ("sum(x, axes=0)", "column 8: sum: unknown argument `axes`; did you mean `axis`?"),
        ("sin(1, 2)", "column 8: too many arguments in sin(x)"),
        ("atan2(1)", "column 1: `x` is missing in atan2(y, x)"),
        ("sum(1, x=2)", "`x` is given twice"),
        ("spec(sine)", "column 6: unknown ULP limit `sine`"),
        ("clz(1, unit)", "column 8: unknown type `unit`"),
        ("2 * 1.5f", "column 5: `1.5f` is not a number"),
        ("1 × 2", "column 3: unexpected character '×'"),
        ("(1", "column 3: expected `)`"),
        ("[1, 2] + [1, 2, 3]", "column 8: shapes [2] and [3] do not broadcast"),
        ("1 // [1, 0]", "no value for 1 and 0: division by zero"),
        ("2**128", "more than 128 bits"),
        ("[1][1]", "index 1 is out of range for length 1"),
        ("int(nan)", "undefined"),
        ("zeros(1.5)", "expected a whole number, got 1.5"),
        ("zeros(1e12)", "beyond the limit"),
        ("sum(zeros((0, 1e12)), axis=0)", "beyond the limit"),
        ("arange(1e5)[:, None] + arange(1e5)", "beyond the limit"),
        ("repeat([1, 2], 2**62)", "beyond the limit"),
        ("bincount([1e12])", "beyond the limit"),
        ("sum([1, 2], offsets=[0, 1])", "make them rise from 0 to the length"),
        ("uniform(2, 1)", "low <= high"),
        ("y", "unknown name `y`"),
    ] {
        let error = evaluate(source, Precision::Double).unwrap_err().to_string();
        assert!(error.contains(expected), "{source}: {error}");
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    for nest in ["(", "-", "[", "sin(", "2**", "1 if 1 else ", "not "] {
        let error = Expr::parse(&nest.repeat(10_000)).unwrap_err().to_string();
        assert!(error.contains("nested more than 64 deep"), "{nest}: {error}");
    }
    assert!(Expr::parse(&format!("x{}", "[0]".repeat(10_000))).is_err());
    assert_gives(&format!("{}1{}", "abs(".repeat(60), ")".repeat(60)), "1");
    assert_gives(&["1"; 10_000].join("+"), "10000");
}

#[test]
fn names_are_the_free_ones_with_their_dots() {
    let expr = Expr::parse("t = p.x * pi; t + got.v.y + clz(n, uint) + n").unwrap();
    assert_eq!(expr.names(), ["p.x", "got.v.y", "n"]);
    let arrays = [("p.x", "0"), ("p", "[5, 5]"), ("got.v", "[[1, 2]]"), ("n", "1")];
    let scope: HashMap<String, Array> =
        arrays.map(|(name, source)| (name.into(), value(source))).into();
    assert!(name_is_known("got.v.y", |name| scope.contains_key(name)));
    assert!(!name_is_known("got.v.size", |name| scope.contains_key(name)));
    assert_eq!(
        expr.eval(&scope, &mut Context::new(Precision::Double, 0)).unwrap().to_string(),
        "[34.0]"
    );
}

#[test]
fn random_values_depend_on_the_seed_alone() {
    let expr =
        Expr::parse("sum(randint(0, 1e9, 1e5) + poisson(30, 1e5) + int(1e6 * normal(0, 1, 1e5)))")
            .unwrap();
    let draw = |threads, label| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut context = Context::new(Precision::Double, seed_for(7, label));
        pool.install(|| expr.eval(&(), &mut context)).unwrap().to_int().unwrap()
    };
    assert_eq!([draw(1, "a"), draw(3, "a")], [50_045_743_389_233; 2]);
    assert_ne!(draw(1, "a"), draw(1, "b"));
    assert_gives("any(uniform() == uniform())", "false");
    assert_gives("len(unique(uniform(0, 1, 1e5)))", "100000");
    assert_gives("x = poisson([3, 40], (1e5, 2)); rint(var(x, axis=0))", "[3.0, 40]");
}

#[test]
fn bytes_have_the_layout_of_opencl() {
    let bytes = value("[[1, 2, 3], [4, 5, 6]]").to_bytes(ty("uchar3")).unwrap();
    assert_eq!(bytes, [1, 2, 3, 0, 4, 5, 6, 0]);
    assert_eq!(
        Array::from_bytes(ty("uchar3"), &bytes).unwrap().to_string(),
        "[[1, 2, 3], [4, 5, 6]]"
    );
    assert_eq!(value("[7, 8]").to_elements(ty("char2"), 2).unwrap(), [7, 8, 7, 8]);
    assert_eq!(value("1-2j").to_bytes(ty("cfloat")), value("[1, -2]").to_bytes(ty("float")));
    for (source, name) in [
        ("256", "uchar"),
        ("-1", "ulong"),
        ("0.5", "int"),
        ("nan", "int"),
        ("1j", "float"),
        ("[1]", "int2"),
    ] {
        assert!(value(source).to_bytes(ty(name)).is_err(), "{source} as {name}");
    }
}
