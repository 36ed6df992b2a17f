//! Boards as PNG, for vision models.

use resvg::tiny_skia;
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use crate::error::{Error, Result};
use crate::services::Services;
use crate::sessions::State;

/// One embedded font for all text, so that a picture is the same on every machine.
struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

pub async fn png(services: &Services, state: &State) -> Result<Vec<u8>> {
    let svg = state.play().picture();
    services.pools.quick.run(move || render(&svg)).await?
}

pub fn render(svg: &str) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers { font: &Embedded, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(Error::internal)?;
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height())
        .ok_or_else(|| Error::internal("an empty picture"))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    pixels.encode_png().map_err(Error::internal)
}
