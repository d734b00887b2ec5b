//! Runs the commands that are asynchronous.

use bismar_input::InputError;

/// Runs a command that talks to a coordinator or a database. A refusal that is the user's mistake
/// comes back as an [`InputError`].
pub fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    block_on_runtime(tokio::runtime::Builder::new_multi_thread().worker_threads(1), command)
}

pub fn block_on_every_core(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    block_on_runtime(&mut tokio::runtime::Builder::new_multi_thread(), command)
}

fn block_on_runtime<T>(
    builder: &mut tokio::runtime::Builder,
    command: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let runtime = builder.enable_all().build()?;
    let done = runtime.block_on(command);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    done.map_err(|error| match error.downcast_ref::<bismar_coordinator::Error>() {
        Some(refusal) if refusal.is_bad_input() => InputError::new(format!("{error:#}")).into(),
        _ => error,
    })
}
