//! One file for each pass. A pass records no barrier and knows no other pass; `frame.rs` orders them.

pub mod capture;
pub mod output;
pub mod present;
pub mod scene;
pub mod shadows;
pub mod shafts;
pub mod weighted;
