//! The demo town.

pub fn generate(_root: &std::path::Path) -> anyhow::Result<()> {
    Ok(())
}

/// Writes the actor libraries that stand in when a user's data has none, as the data root `root`.
pub fn generate_builtin(_root: &std::path::Path) -> anyhow::Result<()> {
    Ok(())
}
