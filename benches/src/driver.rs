//! Runs the sides of a workload in turn, each in a fresh process, against one server.

use std::collections::HashMap;
use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::measure::Sample;
use crate::report::Row;
use crate::server::Ports;
use crate::sides::Side;
use crate::statistics::compute_median;
use crate::targets::{self, Metric, Target};
use crate::workload::{Mode, Subject, Workload};

type Samples = HashMap<Side, Vec<Sample>>;

pub struct Driver<'a> {
    rounds: usize,
    targets: &'a [Target],
    done: HashMap<Workload, Samples>,
}

impl<'a> Driver<'a> {
    pub fn new(rounds: usize, targets: &'a [Target]) -> Self {
        Self {
            rounds,
            targets,
            done: HashMap::new(),
        }
    }

    pub fn row(&mut self, target: &Target) -> Result<Row> {
        if !self.done.contains_key(&target.workload) {
            self.done
                .insert(target.workload, self.run(target.workload)?);
        }
        let samples = &self.done[&target.workload];
        let figure = |side: Side| {
            let of = |sample: &Sample| match target.metric {
                Metric::Wall => sample.wall,
                Metric::WallWithRead => sample.wall_with_read,
                Metric::Cpu => sample.cpu,
                Metric::Peak => sample.peak,
                Metric::Retained => sample.retained,
            };
            samples[&side].iter().map(of).collect::<Vec<_>>()
        };
        let best = target
            .others
            .iter()
            .map(|side| (side.label(), figure(*side)))
            .min_by(|a, b| compute_median(a.1.clone()).total_cmp(&compute_median(b.1.clone())));
        let is_time = !matches!(target.metric, Metric::Peak | Metric::Retained);
        Ok(Row {
            name: target.name.clone(),
            is_time,
            ours: figure(target.ours),
            other: best.unwrap_or_default(),
            floor: (is_time && samples.contains_key(&Side::Floor)).then(|| figure(Side::Floor)),
            goal: target.goal,
        })
    }

    /// Measures every side that any row of `workload` needs, so that all its ratios are from one run.
    fn run(&self, workload: Workload) -> Result<Samples> {
        let mut sides = if workload.1 == Mode::Codec || workload.0 == targets::MILLION {
            Vec::new()
        } else {
            vec![Side::Floor]
        };
        let mut reading_sides = Vec::new();
        for target in self
            .targets
            .iter()
            .filter(|target| target.workload == workload)
        {
            for side in target.others.iter().chain([&target.ours]) {
                if !sides.contains(side) {
                    sides.push(*side);
                }
                reading_sides.extend((target.metric == Metric::WallWithRead).then_some(*side));
            }
        }
        let mut server = Command::new(env::current_exe()?)
            .args(["serve", &serde_json::to_string(&workload)?])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut line = String::new();
        BufReader::new(server.stdout.take().context("no pipe")?).read_line(&mut line)?;
        let ports: Ports = serde_json::from_str(&line).context("the server did not start")?;

        let mut samples = Samples::new();
        for _ in 0..self.get_round_count(workload) {
            for side in &sides {
                let reads = reading_sides.contains(side) || *side == Side::Floor;
                let sample = run_in_child("measure", (side, workload, ports, reads))?;
                samples.entry(*side).or_default().push(sample);
            }
            // So that no side always inherits the state that the same other one left.
            sides.reverse();
        }
        server.wait()?;
        let mut digests = samples
            .iter()
            .filter(|(side, _)| **side != Side::Floor)
            .flat_map(|(side, all)| all.iter().map(move |one| (side, one.digest)));
        let (first_side, first) = (digests.next())
            .filter(|(_, digest)| *digest != 0)
            .context("nothing was read")?;
        for (side, digest) in digests {
            ensure!(
                digest == first,
                "{side:?} and {first_side:?} got different results for {workload:?}"
            );
        }
        Ok(samples)
    }

    /// Small calls mostly measure wake-ups, which vary; the peers take seconds over the largest.
    fn get_round_count(&self, workload: Workload) -> usize {
        match workload {
            Workload(Subject::Table { .. }, Mode::Call) => self.rounds * 2,
            Workload(targets::MILLION, _) => 1,
            Workload(Subject::Partitions(100_000.., _), _) => self.rounds.div_ceil(2),
            _ => self.rounds,
        }
    }
}

/// The output of a fresh process of this program for `command`.
pub fn run_in_child<T: DeserializeOwned>(command: &str, job: impl Serialize) -> Result<T> {
    let job = serde_json::to_string(&job)?;
    let mut child = Command::new(env::current_exe()?);
    let output = child
        .args([command, &job])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{command} failed on {job}");
    Ok(serde_json::from_slice(&output.stdout)?)
}
