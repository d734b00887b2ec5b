use super::*;

fn assignment(number: u8) -> v1::Assignment {
    v1::Assignment { lease: vec![number], ..Default::default() }
}

fn finish(desk: &Desk, task: &Task, millis: u64) {
    let result = Finished { lease: task.assignment.lease.clone(), output: Vec::new(), cpu_micros: 0 };
    desk.end(task, Some(result), Duration::from_millis(millis));
}

fn renewable(desk: &Desk) -> Vec<u8> {
    let mut numbers = desk.take_renewable().concat();
    numbers.sort();
    numbers
}

#[test]
fn only_progress_renews() {
    let desk = Desk::new(2);
    let [moving, stuck, _queued] = [1, 2, 3].map(|number| desk.accept(assignment(number)).unwrap());
    assert!(desk.begin(&moving) && desk.begin(&stuck));
    assert_eq!(renewable(&desk), [1, 2, 3]);
    moving.note_progress();
    assert_eq!(renewable(&desk), [1, 3]);
    assert_eq!(renewable(&desk), [0; 0]);
}

#[test]
fn short_tickets_are_wanted_in_greater_numbers() {
    let wanted_after = |millis| {
        let desk = Desk::new(4);
        let task = desk.accept(assignment(1)).unwrap();
        assert!(desk.begin(&task));
        finish(&desk, &task, millis);
        desk.wanted()
    };
    assert_eq!(wanted_after(60_000), 4 + 1);
    assert_eq!(wanted_after(5), 4 + 4 * 80);
    assert_eq!(wanted_after(0), 4 + MAX_BATCH / 4);
}

#[test]
fn a_lease_is_played_once_until_it_is_acknowledged() {
    let desk = Desk::new(1);
    let task = desk.accept(assignment(1)).unwrap();
    assert!(desk.accept(assignment(1)).is_none());
    assert!(desk.begin(&task));
    finish(&desk, &task, 5);
    desk.abandon(vec![vec![1]]);
    assert!(desk.accept(assignment(1)).is_none());

    let outbox = desk.take_outbox();
    assert_eq!(outbox.len(), 1);
    desk.acknowledge(&outbox);
    assert!(desk.accept(assignment(1)).is_some());
}

#[test]
fn a_lost_lease_that_returns_is_played_afresh() {
    let desk = Desk::new(1);
    let old = desk.accept(assignment(1)).unwrap();
    assert!(desk.begin(&old));
    desk.abandon(vec![vec![1]]);
    let new = desk.accept(assignment(1)).unwrap();
    desk.end(&old, None, Duration::ZERO);
    assert!(old.is_abandoned() && desk.begin(&new));
    assert_eq!(renewable(&desk), [1]);
}

#[test]
fn a_drain_spares_the_tickets_in_play() {
    let desk = Desk::new(1);
    let [playing, queued] = [1, 2].map(|number| desk.accept(assignment(number)).unwrap());
    assert!(desk.begin(&playing));
    assert_eq!(desk.withdraw_queued(), [[2]]);
    assert!(!playing.is_abandoned() && !desk.begin(&queued));
    assert_eq!(desk.idle_for(), None);
    finish(&desk, &playing, 5);
    assert!(desk.idle_for().is_some());
}
