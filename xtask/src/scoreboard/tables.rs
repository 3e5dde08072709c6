use super::{HEADLINES, Scoreboard, size_name};

const MATMUL: &str = "matmul_4096";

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
    let (sizes, largest) = (board.sizes(), board.largest());
    let against_cub = HEADLINES.iter().map(|&case| {
        let n = board.headline_size(case);
        let (ours, cub) = (board.gpu("lanework", case, n), board.gpu("cub", case, n));
        vec![format!("`{case}`"), size_name(n), time(ours), time(cub), ratio(ours, cub)]
    });
    let against_cub =
        table(&["case", "n", "lanework", "CUB", "ratio"].map(Into::into), against_cub);

    let header: Vec<_> =
        ["case".to_owned()].into_iter().chain(sizes.iter().map(|&n| size_name(n))).collect();
    let by_size = |cell: &dyn Fn(&str, u64) -> [Option<f64>; 2]| {
        let row = |case: &str| {
            let cells = sizes.iter().map(|&n| cell(case, n).map(time).join(" / "));
            [format!("`{case}`")].into_iter().chain(cells).collect()
        };
        table(&header, HEADLINES.into_iter().map(row))
    };
    let gpu = by_size(&|case, n| ["lanework", "cub"].map(|library| board.gpu(library, case, n)));
    let wall =
        by_size(&|case, n| ["lanework", "lampshade"].map(|library| board.wall(library, case, n)));

    let others = board
        .rows
        .iter()
        .filter(|row| row.n == largest && !HEADLINES.contains(&&*row.case) && row.case != MATMUL)
        .map(|row| {
            let plain = plain_case(&row.case);
            let relative = plain.map_or("–".into(), |plain| {
                format!("{} × `{plain}`", ratio(row.gpu_us, board.gpu("lanework", plain, largest)))
            });
            vec![format!("`{}`", row.case), time(row.gpu_us), relative]
        });
    let others = table(&["case", "GPU time", "ratio"].map(Into::into), others);

    let [ours, cublas] = ["lanework", "cublas"].map(|library| board.gpu(library, MATMUL, largest));
    let row = vec![format!("`{MATMUL}`"), time(ours), time(cublas), ratio(ours, cublas)];
    let matmul = table(&["case", "example", "cuBLAS", "ratio"].map(Into::into), [row].into_iter());

    format!(
        "# Scoreboard\n\n{}. Microseconds a call, all from one run; [performance.md](performance.md) gives the \
         method. `cargo xtask scoreboard --publish` writes this page.\n\n![Speed against CUB and lampshade](scoreboard.svg)\n\n\
         ## GPU time against CUB\n\n{against_cub}\n## GPU time by size: lanework / CUB\n\n{gpu}\n\
         ## Wall time by size: lanework / lampshade\n\n{wall}\n## Other cases, on {} words\n\n{others}\n\
         ## GPU time of the matrix product, against cuBLAS with TF32 off\n\n{matmul}",
        board.adapter,
        size_name(largest)
    )
}

/// The case that `case` is a variation of.
fn plain_case(case: &str) -> Option<&str> {
    let variations = ["_portable", "_skewed", "_monotonic"];
    let varied = variations.into_iter().find_map(|variation| case.strip_suffix(variation));
    varied.or(match case.split('_').next()? {
        _ if case.ends_with("by_key") => None,
        "histogram" if case == "histogram_2^20_all_equal" => Some("histogram_2^20_bins"),
        "compact" => Some("compact_predicate"),
        "sort" if case.ends_with("indices") => Some("sort_pairs"),
        "sort" => Some("sort_keys"),
        family => HEADLINES.contains(&family).then_some(family),
    })
}
