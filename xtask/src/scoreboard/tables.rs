use super::{Scoreboard, size_name, sweep};

const PEERS: [(&str, &str); 3] = [("cub", "CUB"), ("cufft", "cuFFT"), ("cublas", "cuBLAS")];

fn time(microseconds: Option<f64>) -> String {
    microseconds.map_or("–".into(), |time| format!("{time:.*}", usize::from(time < 100.0)))
}

fn ratio(ours: Option<f64>, theirs: Option<f64>) -> String {
    ours.zip(theirs).map_or("–".into(), |(ours, theirs)| format!("{:.2}", ours / theirs))
}

fn table(header: &[String], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let rule = format!("|---|{}\n", "--:|".repeat(header.len() - 1));
    line(header) + &rule + &rows.map(|row| line(&row)).collect::<String>()
}

pub(super) fn render(board: &Scoreboard) -> String {
    let sizes = board.sizes();
    let header: Vec<_> =
        ["case".to_owned()].into_iter().chain(sizes.iter().map(|&n| size_name(n))).collect();
    let by_size = |cell: &dyn Fn(&str, u64) -> [Option<f64>; 2]| {
        let row = |case: &str| {
            let cells = sizes.iter().map(|&n| cell(case, n).map(time).join(" / "));
            [format!("`{case}`")].into_iter().chain(cells).collect()
        };
        table(&header, board.headlines().into_iter().map(row))
    };
    let gpu = by_size(&|case, n| ["lanework", "cub"].map(|library| board.gpu(library, case, n)));
    let wall =
        by_size(&|case, n| ["lanework", "lampshade"].map(|library| board.wall(library, case, n)));
    let versions = match board.versions.is_empty() {
        true => String::new(),
        false => format!(" The peer's time is the best of {}.", board.versions.join(" and ")),
    };
    format!(
        "# Scoreboard\n\n{}. Microseconds a call, all from one run.{versions}\n\
         [performance.md](performance.md) gives the method. `cargo xtask scoreboard --publish` writes this page.\n\n\
         ![Speed against CUB and lampshade](scoreboard.svg)\n\n\
         ## GPU time against NVIDIA's libraries\n\n{}\n## GPU time of the other cases\n\n{}\n\
         ## GPU time by size: lanework / CUB\n\n{gpu}\n## Wall time by size: lanework / lampshade\n\n{wall}{}",
        board.adapter,
        against_peers(board),
        against_ourselves(board),
        sweeps(board),
    )
}

fn against_peers(board: &Scoreboard) -> String {
    let rows = board.cases().filter_map(|case| {
        let n = board.headline_size(case);
        let (name, theirs) = peer_of(board, case, n)?;
        let (ours, theirs) = (board.gpu("lanework", case, n), Some(theirs));
        let peer = format!("{name} {}", time(theirs));
        Some(vec![format!("`{case}`"), size_name(n), time(ours), peer, ratio(ours, theirs)])
    });
    table(&["case", "n", "lanework", "peer", "ratio"].map(Into::into), rows)
}

fn peer_of(board: &Scoreboard, case: &str, n: u64) -> Option<(&'static str, f64)> {
    PEERS.into_iter().find_map(|(library, name)| Some((name, board.gpu(library, case, n)?)))
}

fn against_ourselves(board: &Scoreboard) -> String {
    let rows = board.cases().filter_map(|case| {
        let n = board.headline_size(case);
        let ours = |case| board.gpu("lanework", case, n).or(board.gpu("copy", case, n));
        let relative = |baseline| format!("{} × `{baseline}`", ratio(ours(case), ours(baseline)));
        let relative =
            board.baselines.get(case).map_or("–".into(), |baseline| relative(baseline));
        let row = vec![format!("`{case}`"), size_name(n), time(ours(case)), relative];
        peer_of(board, case, n).is_none().then_some(row)
    });
    table(&["case", "n", "GPU time", "ratio"].map(Into::into), rows)
}

fn sweeps(board: &Scoreboard) -> String {
    if board.points.is_empty() {
        return String::new();
    }
    let rows = sweep::deepest_dips(&board.points).map(|(point, dip)| {
        vec![point.sweep.clone(), point.series.clone(), size_name(point.x), format!("{dip:.2}")]
    });
    format!(
        "\n## Sweeps\n\nA point's speed is the least that it must read and write, over its GPU time. Its dip is how many \
         times slower it is\nthan the slower of its neighbours.\n\n![Speed by width, bins, element and length](sweep.svg)\n\n{}",
        table(&["sweep", "series", "at", "deepest dip"].map(Into::into), rows)
    )
}
