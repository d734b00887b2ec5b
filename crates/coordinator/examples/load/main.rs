//! Loads real coordinators on loopback with simulated workers, and prints what it measured as JSON.
//! It reads `/proc`, so it needs Linux. docs/performance.md explains the figures.

mod fleet;
mod records;
mod server;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bismar_coordinator::Service;
use bismar_proto::v1::Experiment;
use clap::Parser;
use fleet::{Fleet, Shape};
use records::Records;
use serde_json::{Value, json};
use server::Server;
use sqlx::{Connection, PgConnection};
use tokio::time::sleep;

const LONGEST_FILL: Duration = Duration::from_secs(1800);

#[derive(Parser)]
struct Args {
    /// A release build of bismar
    #[arg(long, default_value = "target/fleet/bismar")]
    bismar: PathBuf,
    /// A SQLite file, or the postgres:// URL of a server on this machine. It gets an experiment of made-up games.
    #[arg(long)]
    db: String,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=8))]
    coordinators: u32,
    /// Workers that play, each on a connection of its own
    #[arg(long, default_value_t = 250, value_parser = clap::value_parser!(u32).range(1..=25_000))]
    workers: u32,
    /// More workers, which only wait for tickets
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=25_000))]
    idle: u32,
    /// For each worker
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=512))]
    threads: u32,
    /// Games a second in all, which sets the length of a game
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// The length of the measurement
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// First store games at full speed, until the experiment has this many
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=10_000_000))]
    fill: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args = Args::parse();
    server::raise_file_limit()?;
    let records = records::play()?;
    let (Experiment { id, signature, .. }, token) = prepare(&args, &records).await?;
    let mut servers = Vec::new();
    for _ in 0..args.coordinators {
        servers.push(Server::start(&args.bismar, &args.db).await?);
    }
    let service = Service::remote(servers[0].admin()?);

    let game = Duration::from_secs_f64(f64::from(args.workers * args.threads) / f64::from(args.rate));
    let shape = Shape { workers: args.workers, idle: args.idle, threads: args.threads, game };
    let fleet = Fleet::start(&servers, &token, &signature, &records, shape)?;
    sleep(shape.warm_up()).await;
    let mut figures = measure(&args, &servers, &service, &id, &fleet).await?;
    fleet.stop().await;

    figures["mean_plies"] = json!(records.mean_plies);
    figures["report_millis"] = json!(report_millis(&service, &id).await?);
    let games = counted(&service, &id).await?;
    drop(servers);
    let (restart, stored) = restart(&args, &signature).await?;
    figures["restart_seconds"] = json!(restart.as_secs_f64());
    figures["games_stored"] = json!(games);
    figures["bytes_per_game"] = json!(stored / games);
    println!("{figures:#}");
    Ok(())
}

async fn counted(service: &Service, id: &str) -> Result<u64> {
    Ok(service.experiment(id).await?.games)
}

/// Submits and fills the experiment, and makes the workers' token. It uses a coordinator of its own,
/// which would otherwise go on sizing leases for the filling's short games.
async fn prepare(args: &Args, records: &Records) -> Result<(Experiment, String)> {
    let server = Server::start(&args.bismar, &args.db).await?;
    let service = Service::remote(server.admin()?);
    let experiment = service.experiment(&server.submit(&args.bismar, records::EXPERIMENT)?).await?;
    let (id, token) = (&experiment.id, server.trusted_token().await?);
    // Earlier workers' leases would hold back the count until they lapsed.
    let free_leases = async || service.cancel(id).await.and(service.resume(id).await);
    if experiment.games < args.fill {
        free_leases().await?;
        let shape = Shape { workers: 4, idle: 0, threads: 512, game: Duration::from_millis(1) };
        let fleet =
            Fleet::start(std::slice::from_ref(&server), &token, &experiment.signature, records, shape)?;
        let began = Instant::now();
        while counted(&service, id).await? < args.fill {
            ensure!(began.elapsed() < LONGEST_FILL, "filling takes too long");
            sleep(Duration::from_millis(250)).await;
        }
        eprintln!("filled in {:.0?}", began.elapsed());
        fleet.stop().await;
    }
    free_leases().await?;
    server.stop().map(|()| (experiment, token))
}

async fn measure(
    args: &Args,
    servers: &[Server],
    service: &Service,
    id: &str,
    fleet: &Fleet,
) -> Result<Value> {
    let coordinators: Vec<u32> = servers.iter().map(Server::pid).collect();
    let backends = postgres_processes(&args.db).await?;
    let cpu = || [&coordinators, &backends, &vec![std::process::id()]].map(|pids| server::cpu_seconds(pids));
    let (games_before, cpu_before, began) = (counted(service, id).await?, cpu(), Instant::now());
    fleet.take_log();
    sleep(Duration::from_secs(args.seconds)).await;
    let games = (counted(service, id).await? - games_before) as f64;
    let (mut log, cpu_after, seconds) = (fleet.take_log(), cpu(), began.elapsed().as_secs_f64());
    let [own, postgres, generator] = [0, 1, 2].map(|index| cpu_after[index] - cpu_before[index]);
    let connected = service
        .workers()
        .await?
        .iter()
        .filter(|worker| worker.connected && worker.name == fleet.name)
        .count();
    let memory: Vec<u64> = servers.iter().map(Server::peak_megabytes).collect::<Result<_>>()?;
    Ok(json!({
        "workers_connected": connected,
        "games_per_second": (games / seconds).round(),
        "games_per_coordinator_cpu_second": (games / own).round(),
        "games_per_postgres_cpu_second": (postgres > 0.0).then(|| (games / postgres).round()),
        "generator_cores": generator / seconds,
        "calls_per_second": ((log.leases.len() + log.uploads.len() + log.renewals) as f64 / seconds).round(),
        "failed_calls": log.failures,
        "lost_leases": log.lost,
        "lease_millis": percentiles(&mut log.leases),
        "upload_millis": percentiles(&mut log.uploads),
        "peak_megabytes": memory,
    }))
}

fn percentiles(times: &mut [Duration]) -> Value {
    times.sort_unstable();
    let at =
        |percent: usize| times.get(times.len() * percent / 100).map(|time| time.as_micros() as f64 / 1e3);
    json!({ "p50": at(50), "p99": at(99) })
}

async fn report_millis(service: &Service, id: &str) -> Result<Value> {
    let mut times = Vec::new();
    for _ in 0..51 {
        let began = Instant::now();
        service.report(id).await?;
        times.push(began.elapsed());
    }
    Ok(percentiles(&mut times)["p50"].take())
}

/// After `kill -9`, the time from starting a coordinator to its first lease; then the database's size.
async fn restart(args: &Args, signature: &str) -> Result<(Duration, u64)> {
    let began = Instant::now();
    let server = Server::start(&args.bismar, &args.db).await?;
    fleet::first_lease(&server.admin()?, signature).await?;
    let restart = began.elapsed();
    server.stop()?;
    let bytes = match postgres(&args.db).await? {
        Some(mut connection) => {
            let size = sqlx::query_scalar("SELECT pg_database_size(current_database())");
            size.fetch_one(&mut connection).await.map(|bytes: i64| bytes as u64)?
        }
        None => {
            let size = |path: &str| Path::new(path).metadata().map(|file| file.len());
            size(&args.db).context("cannot measure the database")?
                + size(&format!("{}-wal", args.db)).unwrap_or(0)
        }
    };
    Ok((restart, bytes))
}

async fn postgres(db: &str) -> Result<Option<PgConnection>> {
    Ok(if db.starts_with("postgres") { Some(PgConnection::connect(db).await?) } else { None })
}

async fn postgres_processes(db: &str) -> Result<Vec<u32>> {
    let Some(mut connection) = postgres(db).await? else { return Ok(Vec::new()) };
    let ours = "SELECT pid FROM pg_stat_activity WHERE datname IS NULL OR datname = current_database()";
    let pids: Vec<i32> = sqlx::query_scalar(ours).fetch_all(&mut connection).await?;
    Ok(pids.into_iter().map(|pid| pid as u32).collect())
}
