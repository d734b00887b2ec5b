//! Runs a balance experiment's proof job on the 70 symmetric arrays of `perkis19`, and times it.

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Instant;

use bismar_solver::proof::{answer, quick_job};
use bismar_ticket::Answer;
use bismar_variants::{Family, Generate, Symmetry, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let generate = Generate { points: None, symmetry: Symmetry::Full, defenders: None, limit: 70 };
    let arrays = Variant::builtin("perkis19")?.colourings(&generate)?;
    let start = Instant::now();
    for (name, array) in &arrays {
        let proofs = answer(array, &array.start(), &quick_job(Family::Tafl), &|| ControlFlow::Continue(()))
            .ok_or("abandoned")?;
        for proof in proofs.iter().filter(|proof| proof.answer == Answer::Yes) {
            println!(
                "{name}: {:?} in {}: {}",
                proof.question.goal,
                proof.question.within,
                proof.line.join(" ")
            );
        }
    }
    println!("{:.3} s an array", start.elapsed().as_secs_f64() / arrays.len() as f64);
    Ok(())
}
