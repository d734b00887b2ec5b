//! Times the site's pages and exports on a database, and reads the server's peak memory (on Linux).
//!
//!     cargo run -p bismar-web --example pages -- target/fleet/bismar million.db [EXPORT...]
//!
//! It measures the database's newest experiment. An `EXPORT` is a name such as `games.parquet`.

use std::error::Error;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VIEWS: usize = 21;

/// Memory is read after this much of an export, and again at its end.
const EARLY_BYTES: u64 = 20 << 20;

struct Server {
    process: Child,
    url: String,
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [binary, database, exports @ ..] = args.as_slice() else {
        return Err("give the path of bismar, a database, and any exports".into());
    };
    let server = Server::start(binary, database)?;
    let front = io::read_to_string(server.get("/")?)?;
    let id = front.split("\"/experiments/").nth(1).and_then(|rest| rest.split('"').next());
    let experiment = format!("/experiments/{}", id.ok_or("the database has no experiment")?);
    let report: serde_json::Value =
        serde_json::from_reader(server.get(&format!("{experiment}/report.json"))?)?;
    let games = report["games"].as_u64().ok_or("the report counts no games")?;
    println!("{games} games in {experiment}");
    let last_game = format!("/games?game={}", games.saturating_sub(1));
    for page in ["", "/report.html", "/report.json", &last_game, "/games?ending=none"] {
        server.time_page(&format!("{experiment}{page}"))?;
    }
    drop(server);
    exports.iter().try_for_each(|export| {
        Server::start(binary, database)?.time_export(&format!("{experiment}/{export}"))
    })
}

impl Server {
    fn start(binary: &str, database: &str) -> Result<Server> {
        let mut serve = Command::new(binary);
        serve.args(["serve", "--listen", "127.0.0.1:0", "--db", database]).stderr(Stdio::piped());
        let mut process = serve.env_remove("BISMAR_TOKEN").env_remove("BISMAR_TOKEN_FILE").spawn()?;
        let mut log =
            BufReader::new(process.stderr.take().ok_or("no log")?).lines().map_while(io::Result::ok);
        let url =
            log.find_map(|line| Some(line.split_once("listening on ")?.1.split(' ').next()?.to_owned()));
        std::thread::spawn(move || log.count());
        Ok(Server { process, url: url.ok_or("the server did not start")? })
    }

    fn get(&self, path: &str) -> Result<impl Read + use<>> {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        Ok(BufReader::with_capacity(
            1 << 16,
            agent.get(format!("{}{path}", self.url)).call()?.into_body().into_reader(),
        ))
    }

    fn time_page(&self, path: &str) -> Result<()> {
        let (mut millis, mut bytes, cpu_before) = (Vec::new(), 0, self.cpu_seconds()?);
        for _ in 0..VIEWS {
            let start = Instant::now();
            bytes = io::copy(&mut self.get(path)?, &mut io::sink())?;
            millis.push(start.elapsed().as_millis());
        }
        let (first, cpu) = (millis[0], (self.cpu_seconds()? - cpu_before) * 1000.0 / VIEWS as f64);
        millis.sort_unstable();
        let median = millis[VIEWS / 2];
        println!("{path}: {bytes} bytes; first {first} ms, median {median} ms, {cpu:.0} ms of CPU");
        Ok(())
    }

    fn time_export(&self, path: &str) -> Result<()> {
        let (start, mut body) = (Instant::now(), self.get(path)?);
        let head = io::copy(&mut body.by_ref().take(EARLY_BYTES), &mut io::sink())?;
        let early = self.peak_megabytes()?;
        let megabytes = (head + io::copy(&mut body, &mut io::sink())?) / 1_000_000;
        let (seconds, cpu, late) = (start.elapsed().as_secs(), self.cpu_seconds()?, self.peak_megabytes()?);
        println!(
            "{path}: {megabytes} MB in {seconds} s, {cpu:.0} s of CPU; peak memory {early} MB early, {late} MB at the end"
        );
        Ok(())
    }

    fn peak_megabytes(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.ok_or("no peak memory")?.parse::<u64>()? * 1024 / 1_000_000)
    }

    /// User and system time, which Linux counts in hundredths of a second.
    fn cpu_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        times.map(|ticks| Ok(ticks.parse::<f64>()? / 100.0)).sum()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
