//! The `metastore` command.

mod commands;
mod connection;
mod output;
mod signals;
mod usage;

use std::process::ExitCode;

use anyhow::Result;

use connection::Connection;
use output::{ExitStatus, Output, PipeClosed, print_error};
use usage::Cli;

fn main() -> ExitCode {
    let cli = Cli::from_args().unwrap_or_else(|error| error.exit());
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<PipeClosed>() => ExitCode::SUCCESS,
        Err(error) if let Some(&ExitStatus(status)) = error.downcast_ref() => status.into(),
        Err(error) => {
            print_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    // Commands run on this thread, so a slow reader of our output holds up no request.
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        let mut output = Output::new(cli.json);
        let result = cli.command.run(&cli.connection, &mut output).await;
        result.and(output.finish())
    });
    // Dropping the runtime would wait for a DNS lookup that has timed out.
    runtime.shutdown_background();
    result
}
