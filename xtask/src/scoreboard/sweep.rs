//! The plot of the sweeps, and the dips in them.

use anyhow::Result;
use plotters::prelude::*;
use serde::Deserialize;

use super::size_name;

const COLOURS: [RGBColor; 5] = [
    RGBColor(9, 105, 218),
    RGBColor(188, 108, 37),
    RGBColor(26, 127, 55),
    RGBColor(130, 80, 223),
    RGBColor(110, 119, 129),
];

#[derive(Deserialize)]
pub(super) struct Point {
    pub sweep: String,
    pub series: String,
    pub x: u64,
    bytes: u64,
    gpu_us: f64,
}

impl Point {
    fn gigabytes_a_second(&self) -> f64 {
        self.bytes as f64 / self.gpu_us / 1e3
    }
}

/// The points of a sweep lie together. These are its series, in the order that they first appear.
fn series_of(sweep: &[Point]) -> impl Iterator<Item = Vec<&Point>> {
    let is_first =
        |&(at, point): &(usize, &Point)| sweep[..at].iter().all(|it| it.series != point.series);
    let firsts = sweep.iter().enumerate().filter(is_first);
    firsts.map(|(_, first)| sweep.iter().filter(|point| point.series == first.series).collect())
}

fn sweeps_of(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    points.chunk_by(|a, b| a.sweep == b.sweep)
}

/// For each sweep, the point that is slowest beside both of its neighbours, and by how many times.
pub(super) fn deepest_dips(points: &[Point]) -> impl Iterator<Item = (&Point, f64)> {
    sweeps_of(points).filter_map(|sweep| {
        let mut dips = Vec::new();
        for series in series_of(sweep) {
            dips.extend(series.array_windows().map(|three| {
                let [before, own, after] = three.map(Point::gigabytes_a_second);
                (three[1], before.min(after) / own)
            }));
        }
        dips.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
    })
}

pub(super) fn render(points: &[Point]) -> Result<String> {
    let (mut svg, count) = (String::new(), sweeps_of(points).count());
    let page = SVGBackend::with_string(&mut svg, (960, 320 * count.div_ceil(2) as u32))
        .into_drawing_area();
    page.fill(&WHITE)?;
    let fastest = points.iter().map(Point::gigabytes_a_second).fold(0.0, f64::max);
    for (panel, sweep) in page.split_evenly((count.div_ceil(2), 2)).iter().zip(sweeps_of(points)) {
        let log = |point: &Point| (point.x as f64).log2();
        let mut chart = ChartBuilder::on(panel)
            .caption(format!("GB/s by {}", sweep[0].sweep), ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(24)
            .y_label_area_size(44)
            .build_cartesian_2d(
                log(&sweep[0])..log(&sweep[sweep.len() - 1]),
                0.0..fastest * 1.05,
            )?;
        let label = |log: &f64| {
            if log.fract() == 0.0 { size_name(log.exp2() as u64) } else { String::new() }
        };
        (chart.configure_mesh().max_light_lines(0).x_label_formatter(&label))
            .y_label_formatter(&|speed| format!("{speed:.0}"))
            .draw()?;
        for (series, colour) in series_of(sweep).zip(COLOURS) {
            let line = series.iter().map(|point| (log(point), point.gigabytes_a_second()));
            (chart.draw_series(LineSeries::new(line, colour.stroke_width(2)))?)
                .label(&series[0].series)
                .legend(move |(x, y)| {
                    PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2))
                });
        }
        let corner = if sweep[0].sweep == "lengths" {
            SeriesLabelPosition::UpperLeft
        } else {
            SeriesLabelPosition::LowerLeft
        };
        chart.configure_series_labels().position(corner).background_style(WHITE.mix(0.8)).draw()?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dip_is_slower_than_both_neighbours_in_its_own_series() {
        let point = |(series, x, gpu_us): (&str, u64, f64)| Point {
            sweep: "widths".into(),
            series: series.into(),
            x,
            bytes: 1000,
            gpu_us,
        };
        // A step down is no dip.
        let points = [
            ("step", 1, 1.0),
            ("dip", 1, 2.0),
            ("step", 2, 9.0),
            ("dip", 2, 6.0),
            ("step", 4, 9.0),
            ("dip", 4, 3.0),
        ]
        .map(point);
        let dips: Vec<_> =
            deepest_dips(&points).map(|(at, dip)| (&*at.series, at.x, dip)).collect();
        assert_eq!(dips, [("dip", 2, 2.0)]);
        assert!(render(&points).unwrap().contains("GB/s by widths"));
    }
}
