//! `fogbank selftest` passes a sound driver and fails a faulty one.

use crate::common::devices;
use crate::sandbox::Sandbox;

#[test]
fn each_driver_passes_every_check_under_validation() {
    for device in devices() {
        let sandbox = Sandbox::new();
        let report = sandbox.run(&format!("selftest --device {device} --json")).json();
        let checks = report["checks"].as_array().unwrap();
        assert!(checks.len() > 30 && checks.iter().all(|check| check["result"] == "right"), "{report:#}");
        assert!(report["device"].as_str().unwrap().contains(device) && report["driver"].is_string());
        assert!(report["validated"] == true && report["ms_per_frame"].as_f64().unwrap() > 0.0);
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

/// Lavapipe can be told to leave blending out.
#[cfg(target_os = "linux")]
#[test]
fn a_driver_that_does_not_blend_fails_and_its_pictures_are_saved() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("selftest --device llvmpipe");
    let output =
        command.env("LP_PERF", "no_blend").env("VK_LAYER_PATH", sandbox.path("none")).output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    let row = |name: &str| table.lines().find(|line| line.starts_with(&format!("| {name} "))).unwrap();
    assert_eq!(output.status.code(), Some(1), "{table}");
    assert!(row("sorted").contains("WRONG") && row("sorted").contains("selftest-sorted.png"), "{table}");
    assert!(row("linear-fog").contains("right") && table.contains("FAILED: "), "{table}");
    assert!(table.contains("- driver: llvmpipe") && table.contains("- validation: off"), "{table}");
    assert!(sandbox.picture("selftest-sorted.png") != sandbox.picture("selftest-sorted-expected.png"));
    assert!(!sandbox.path("selftest-linear-fog.png").exists());
}
