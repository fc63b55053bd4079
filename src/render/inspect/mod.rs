//! What the host makes of the passes that look into a picture.
//!
//! | file | does |
//! | --- | --- |
//! | `layers` | Draws the frames that the layers need, and takes them apart |
//! | `explain` | Has a pixel's fragments listed, and blended again |
//! | `order` | Says, for one sample, which of those count and in which order |
//! | `describe` | Puts them into words |

mod describe;
mod explain;
mod layers;
mod order;
