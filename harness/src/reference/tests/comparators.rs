//! Each comparator, with values that must pass and values that must fail.

use super::value;
use crate::reference::compare::Comparison;
use crate::reference::{compare, ElementType, Result, Tolerance};

/// From words such as `ulp=2 ftz`.
fn tolerance(text: &str) -> Tolerance {
    let bound = |key: &str| text.split(' ').find_map(|word| word.strip_prefix(key)).map(value);
    Tolerance {
        ulp: bound("ulp="),
        abs: bound("abs="),
        rel: bound("rel="),
        mask: bound("mask="),
        flush_subnormals: text.contains("ftz"),
        any_zero_sign: text.contains("signless"),
        ..Tolerance::default()
    }
}

fn run([ty, got, expected, bounds]: [&str; 4]) -> Result<Comparison> {
    let ty: ElementType = ty.parse()?;
    compare(ty, &value(got).to_bytes(ty).unwrap(), &value(expected), &tolerance(bounds))
}

#[test]
fn each_bound_passes_one_value_and_fails_its_neighbour() {
    for [ty, passing, failing, expected, bounds] in [
        ["float", "0.1", "nextafter(float(0.1), 0)", "0.1", ""],
        ["half", "0.1", "0.1001", "0.1", "ulp=0"],
        ["double", "1 / 3", "1 / 3 + 0x1p-54", "1 / 3", ""],
        ["float", "3 + 0x2p-22", "3 + 0x3p-22", "3", "ulp=2"],
        // The reference's own fraction of a unit counts, for double too.
        ["float", "3 + 0x1p-22", "3 - 0x1p-22", "3 + 0x1p-24", "ulp=1"],
        ["double", "3 + 0x1p-51", "3 - 0x1p-51", "3 + 0x1p-53", "ulp=1"],
        // At a power of two, the unit is the smaller gap.
        ["float", "1 - 0x1p-24", "1 + 0x1p-23", "1", "ulp=1"],
        ["double", "0x3p-1074", "0x4p-1074", "0x1p-1074", "ulp=2"],
        ["float", "1000.0625", "1", "1000", "abs=0.1"],
        ["float", "1099", "1101", "1000", "rel=0.1"],
        ["float", "1104", "1106", "1000", "rel=0.1 abs=5"],
        ["float", "[1, 3]", "[2, 2]", "[1, 2]", "abs=[0,1]"],
        ["float", "[9, 2]", "[1, 9]", "[1, 2]", "mask=[0,1]"],
        ["float", "nan", "inf", "nan", "ulp=4"],
        ["float", "1", "nan", "1", "ulp=1e30 abs=1e300 rel=1"],
        ["float", "inf", "highest(float)", "inf", "ulp=4 rel=1"],
        ["float", "-inf", "inf", "-1e39", ""],
        ["float", "[inf, 1]", "[inf, 3]", "[inf, 1]", "abs=[nan,1]"],
        ["float", "inf", "-inf", "highest(float)", "ulp=1"],
        ["double", "inf", "nan", "highest(double)", "ulp=1"],
        ["float", "1e38", "inf", "1e38", "ulp=16 rel=100"],
        ["float", "highest(float)", "1e38", "2.0**128", "ulp=2"],
        ["float", "-0.0", "0.0", "-0.0", ""],
        ["float", "0.0", "-0.0", "0.0", "ulp=4"],
        ["float", "-0.0", "0.0", "-1e-60", ""],
        ["float", "-0.0", "0x1p-149", "0.0", "signless"],
        ["float", "-0.0", "0x1p-149", "0", ""],
        ["float", "1e-40", "0", "1e-40", "ulp=4"],
        ["float", "[0, 2e-38]", "[0, 0]", "[1e-40, 2e-38]", "ulp=4 ftz"],
        ["float", "[-0.0, 1]", "[0.0, 1]", "[-0.0, 1]", "ftz"],
        ["long", "2**62 + 1", "2**62", "2**62 + 1", ""],
        ["ulong", "2**64 - 2", "2**64 - 3", "2**64 - 1", "abs=1"],
        ["int", "5", "6", "5", "ulp=4"],
        ["int", "3", "4", "2.5", "abs=1"],
        ["cfloat", "1+2j", "1-2j", "1+2j", ""],
        ["cfloat", "1000+0.5j", "1000+2j", "1000", "rel=1e-3"],
        ["cdouble", "3+0x1p-51*1j", "3+0x1p-49*1j", "3", "ulp=2"],
        ["cfloat", "1", "complex(1, nan)", "1", "abs=9"],
        ["float3", "[1, 2, 3, 1, 2, 3]", "[1, 2, 3, 1, 2, 4]", "[1, 2, 3]", ""],
    ] {
        let passes = |got| run([ty, got, expected, bounds]).unwrap().mismatch.is_none();
        assert!(passes(passing), "{ty} {passing} must pass for {expected} {bounds}");
        assert!(!passes(failing), "{ty} {failing} must fail for {expected} {bounds}");
    }
}

#[test]
fn a_check_that_cannot_be_right_is_an_error() {
    for (check, cause) in [
        (["int", "[1, 1]", "[1]", ""], "does not fit"),
        (["int", "[1, 1]", "[1, 1, 1]", ""], "does not fit"),
        (["int", "[]", "[1]", ""], "does not fit"),
        (["float", "[1, 1]", "1", "abs=[1,1,1]"], "does not fit"),
        (["float", "1", "1", "ulp=nan"], "give one that is finite"),
        (["float", "1", "1", "abs=inf"], "give one that is finite"),
        (["float", "[1, 1]", "1", "rel=[1,-1]"], "element 1"),
        (["float", "[1, 1]", "1", "mask=[0,0]"], "nothing to check"),
        (["uchar", "0", "256", ""], "out of range for uchar"),
        (["uchar", "255", "256", "abs=1"], "out of range for uchar"),
        (["ulong", "2**64 - 1", "-1", ""], "out of range for ulong"),
        (["int", "2", "2.5", ""], "not an integer"),
        (["float", "1", "1+0j", ""], "complex"),
    ] {
        let error = run(check).unwrap_err().to_string();
        assert!(error.contains(cause), "{check:?}: {error}");
    }
}

#[test]
fn a_mismatch_counts_and_names_the_first_and_the_worst() {
    let got = "put(full(200006, 3), [20001, 150000, 200005], 3 + [5, -9, 1] * 0x1p-22)";
    let comparison = run(["float2", got, "3", "ulp=2"]).unwrap();
    let mismatch = comparison.mismatch.unwrap();
    assert_eq!((mismatch.differing, mismatch.total, &*mismatch.tolerance), (2, 200006, "2 ULP"));
    let (first, worst) = (mismatch.first, mismatch.worst);
    assert_eq!(
        (first.index, first.lane, &*first.got, &*first.expected),
        (10000, Some(1), "3.0000012", "3.0")
    );
    assert_eq!((worst.index, worst.ulp_error.as_deref()), (75000, Some("-9.00")));
    assert_eq!(comparison.worst_ulp, Some(9.0));
}

#[test]
fn a_pass_reports_its_worst_error() {
    let comparison = run(["float", "[3, 3]", "3 + [0, 0x3p-23]", "ulp=2"]).unwrap();
    assert_eq!(comparison, Comparison { checked: 2, worst_ulp: Some(1.5), mismatch: None });
}

#[test]
fn padding_is_not_compared() {
    let compared =
        compare("uchar3".parse().unwrap(), &[1, 2, 3, 99], &value("[1, 2, 3]"), &tolerance(""));
    assert_eq!(compared, Ok(Comparison { checked: 3, worst_ulp: None, mismatch: None }));
}
