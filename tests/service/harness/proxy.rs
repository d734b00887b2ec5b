//! One address in front of coordinators, through which the test meters and cuts the workers' traffic.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use super::eventually;

pub struct Proxy {
    pub url: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    backends: Vec<String>,
    /// The bytes that workers may still send. `None` is no limit.
    allowance: Option<usize>,
    sockets: Vec<TcpStream>,
    /// Counts the cuts, so that bytes held back at one are lost with their connection.
    epoch: u64,
    is_closed: bool,
}

impl Proxy {
    pub fn to(urls: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy =
            Proxy { url: format!("http://{}", listener.local_addr().unwrap()), shared: Arc::default() };
        proxy.route_to(urls);
        let shared = proxy.shared.clone();
        thread::spawn(move || {
            for (turn, client) in
                listener.incoming().flatten().take_while(|_| !shared.state().is_closed).enumerate()
            {
                let _ = connect(&shared, client, turn);
            }
        });
        proxy
    }

    /// New connections go to these in turn.
    pub fn route_to(&self, urls: &[&str]) {
        self.shared.state().backends =
            urls.iter().map(|url| url.trim_start_matches("http://").to_owned()).collect();
    }

    pub fn allow(&self, bytes: Option<usize>) {
        self.shared.state().allowance = bytes;
        self.shared.changed.notify_all();
    }

    /// Lets so many bytes through, and holds the rest, most likely in the middle of a call.
    pub fn stall_after(&self, bytes: usize) {
        self.allow(Some(bytes));
        eventually("workers to use their allowance", || {
            (self.shared.state().allowance == Some(0)).then_some(())
        });
    }

    pub fn cut(&self) {
        let mut state = self.shared.state();
        state.epoch += 1;
        state.sockets.drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
        self.shared.changed.notify_all();
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        // One last connection wakes the listener. It is made first, while the port is surely ours.
        let mut state = self.shared.state();
        let _ = TcpStream::connect(self.url.trim_start_matches("http://"));
        state.is_closed = true;
        drop(state);
        self.cut();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Waits for leave to send up to `wanted` bytes. It gives none after a cut.
    fn grant(&self, wanted: usize, epoch: u64) -> Option<usize> {
        let is_stalled = |state: &mut State| state.allowance == Some(0) && state.epoch == epoch;
        let mut state = self.changed.wait_while(self.state(), is_stalled).unwrap();
        let granted = state.allowance.map_or(wanted, |left| left.min(wanted));
        state.allowance = state.allowance.map(|left| left - granted);
        (state.epoch == epoch).then_some(granted)
    }
}

fn connect(shared: &Arc<Shared>, client: TcpStream, turn: usize) -> io::Result<()> {
    let mut state = shared.state();
    let backend = state.backends.iter().cycle().nth(turn).ok_or(io::ErrorKind::NotConnected)?;
    let server = TcpStream::connect(backend)?;
    for socket in [&client, &server] {
        socket.set_nodelay(true)?;
        state.sockets.push(socket.try_clone()?);
    }
    let (shared, epoch) = (shared.clone(), state.epoch);
    let (from_server, to_client) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || relay(from_server, to_client, Some));
    thread::spawn(move || relay(client, server, |wanted| shared.grant(wanted, epoch)));
    Ok(())
}

fn relay(mut from: TcpStream, mut to: TcpStream, grant: impl Fn(usize) -> Option<usize>) {
    let mut buffer = [0; 1 << 14];
    'connection: while let Ok(read @ 1..) = from.read(&mut buffer) {
        let mut rest = &buffer[..read];
        while !rest.is_empty() {
            match grant(rest.len()) {
                Some(granted) if to.write_all(&rest[..granted]).is_ok() => rest = &rest[granted..],
                _ => break 'connection,
            }
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
