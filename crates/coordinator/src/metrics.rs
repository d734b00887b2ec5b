use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub type Labelled = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    registry: Registry,
    pub calls: Labelled,
    pub refusals: Labelled,
    pub results: Labelled,
    pub tickets_leased: Counter,
    pub games_counted: Counter,
    pub quarantines: Counter,
    pub commit_seconds: Histogram,
    pub deal_seconds: Histogram,
    pub connections: Gauge,
    pub workers_waiting: Gauge,
    pub workers_connected: Gauge,
    pub threads_connected: Gauge,
    pub experiments_running: Gauge,
    pub tickets_open: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("bismar");
        let r = &mut registry;
        let seconds = || Histogram::new(exponential_buckets(0.001, 2.0, 14));
        Metrics {
            calls: add(r, "calls", "gRPC calls let in, by method", Family::default()),
            refusals: add(r, "refusals", "gRPC calls turned away, by cause", Family::default()),
            results: add(r, "results", "Uploaded results, by what became of them", Family::default()),
            tickets_leased: add(
                r,
                "tickets_leased",
                "Tickets leased by this coordinator",
                Counter::default(),
            ),
            games_counted: add(r, "games_counted", "Games counted by this coordinator", Counter::default()),
            quarantines: add(r, "quarantines", "Tokens found wrong by this coordinator", Counter::default()),
            commit_seconds: add(r, "commit_seconds", "Time to store one group of results", seconds()),
            deal_seconds: add(r, "deal_seconds", "Time to lease to one group of workers", seconds()),
            connections: add(r, "connections", "Open connections to this coordinator", Gauge::default()),
            workers_waiting: add(
                r,
                "workers_waiting",
                "Workers that wait here for tickets",
                Gauge::default(),
            ),
            workers_connected: add(r, "workers_connected", "Workers in the whole fleet", Gauge::default()),
            threads_connected: add(r, "threads_connected", "Threads in the whole fleet", Gauge::default()),
            experiments_running: add(
                r,
                "experiments_running",
                "Experiments that are running",
                Gauge::default(),
            ),
            tickets_open: add(
                r,
                "tickets_open",
                "Uncounted tickets that could be done now",
                Gauge::default(),
            ),
            registry,
        }
    }
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn render(&self) -> String {
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("a string has room");
        page
    }
}
