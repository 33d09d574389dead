use crate::base::Result;
#[derive(clap::Args)]
pub struct Init {}
impl Init {
    pub fn run(&self) -> Result<()> {
        Ok(())
    }
}
