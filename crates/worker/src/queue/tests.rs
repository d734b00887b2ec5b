use super::*;

fn assignment(number: u8) -> v1::Assignment {
    v1::Assignment { lease: vec![number], ..Default::default() }
}

fn finish(queue: &Queue, task: &Task, millis: u64) {
    let result = Finished { lease: task.assignment.lease.clone(), output: Vec::new(), cpu_micros: 0 };
    queue.end(task, Some(result), Duration::from_millis(millis));
}

fn renewable(queue: &Queue) -> Vec<u8> {
    let mut numbers = queue.take_renewable().concat();
    numbers.sort();
    numbers
}

#[test]
fn only_progress_renews() {
    let queue = Queue::new(2);
    let [moving, stuck, _queued] = [1, 2, 3].map(|number| queue.accept(assignment(number)).unwrap());
    assert!(queue.begin(&moving) && queue.begin(&stuck));
    assert_eq!(renewable(&queue), [1, 2, 3]);
    moving.note_progress();
    assert_eq!(renewable(&queue), [1, 3]);
    assert_eq!(renewable(&queue), [0; 0]);
}

#[test]
fn short_tickets_are_wanted_in_greater_numbers() {
    let wanted_after = |millis| {
        let queue = Queue::new(4);
        let task = queue.accept(assignment(1)).unwrap();
        assert!(queue.begin(&task));
        finish(&queue, &task, millis);
        queue.wanted()
    };
    assert_eq!(wanted_after(60_000), 4 + 1);
    assert_eq!(wanted_after(5), 4 + 2 * 4 * 80);
    assert_eq!(wanted_after(0), 4 + MAX_BATCH / 4);
}

#[test]
fn no_more_are_wanted_while_the_reserve_lasts() {
    let queue = Queue::new(1);
    let tasks = Vec::from_iter((0..7).map(|number| queue.accept(assignment(number)).unwrap()));
    let wanted_after = |task| {
        assert!(queue.begin(task));
        finish(&queue, task, 100);
        queue.wanted()
    };
    assert_eq!(Vec::from_iter(tasks[..3].iter().map(wanted_after)), [0, 0, 5]);
}

#[test]
fn a_lease_is_played_once_until_it_is_acknowledged() {
    let queue = Queue::new(1);
    let task = queue.accept(assignment(1)).unwrap();
    assert!(queue.accept(assignment(1)).is_none());
    assert!(queue.begin(&task));
    finish(&queue, &task, 5);
    queue.abandon(vec![vec![1]]);
    assert!(queue.accept(assignment(1)).is_none());

    let outbox = queue.take_outbox();
    assert_eq!(outbox.len(), 1);
    queue.acknowledge(&outbox);
    assert!(queue.accept(assignment(1)).is_some());
}

#[test]
fn a_lost_lease_that_returns_is_played_afresh() {
    let queue = Queue::new(1);
    let old = queue.accept(assignment(1)).unwrap();
    assert!(queue.begin(&old));
    queue.abandon(vec![vec![1]]);
    let new = queue.accept(assignment(1)).unwrap();
    queue.end(&old, None, Duration::ZERO);
    assert!(old.is_abandoned() && queue.begin(&new));
    assert_eq!(renewable(&queue), [1]);
}

#[test]
fn a_drain_spares_the_tickets_in_play() {
    let queue = Queue::new(1);
    let [playing, queued] = [1, 2].map(|number| queue.accept(assignment(number)).unwrap());
    assert!(queue.begin(&playing));
    assert_eq!(queue.withdraw_queued(), [[2]]);
    assert!(!playing.is_abandoned() && !queue.begin(&queued));
    assert_eq!(queue.idle_for(), None);
    finish(&queue, &playing, 5);
    assert!(queue.idle_for().is_some());
}
