use super::{Scoreboard, size_name};

const LIBRARIES: [(&str, &str); 3] =
    [("lanework", "#0969da"), ("CUB", "#6e7781"), ("lampshade", "#bc6c25")];
const LEFT: usize = 190;
const TOP: usize = 64;
const BAR: usize = 13;
const GROUP: usize = 3 * BAR + 12;
const LONGEST_BAR: f64 = 470.0;

/// Bars of items a second, each case scaled to its fastest library.
pub(super) fn render(board: &Scoreboard) -> String {
    let headlines = board.headlines();
    let height = TOP + GROUP * headlines.len();
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(r#"<rect width="720" height="{height}" fill="white"/>"#),
        format!(
            r#"<text x="12" y="22" font-size="14">Billions of items a second. {}</text>"#,
            board.adapter.replace(['<', '&'], " ")
        ),
    ];
    for (index, (library, colour)) in LIBRARIES.into_iter().enumerate() {
        let note = if library == "lampshade" { " (wall time)" } else { "" };
        parts.push(format!(
            r#"<text x="{}" y="48" fill="{colour}">■ {library}{note}</text>"#,
            LEFT + 100 * index
        ));
    }
    for (index, case) in headlines.into_iter().enumerate() {
        let (n, top) = (board.headline_size(case), TOP + GROUP * index);
        let times = [
            board.gpu("lanework", case, n),
            board.gpu("cub", case, n),
            board.wall("lampshade", case, n),
        ];
        let rates = times.map(|time| time.map(|time| n as f64 / time / 1e3));
        let fastest = rates.into_iter().flatten().fold(0.0, f64::max);
        parts.push(format!(
            r#"<text x="{}" y="{}" text-anchor="end">{case}, {}</text>"#,
            LEFT - 8,
            top + 23,
            size_name(n)
        ));
        for (row, (rate, (_, colour))) in rates.into_iter().zip(LIBRARIES).enumerate() {
            let Some(rate) = rate else { continue };
            let (y, width) = (top + BAR * row, (LONGEST_BAR * rate / fastest) as usize);
            parts.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{width}" height="{}" fill="{colour}"/>"#,
                BAR - 1
            ));
            parts.push(format!(
                r#"<text x="{}" y="{}" font-size="11">{rate:.1}</text>"#,
                LEFT + width + 4,
                y + 10
            ));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}
