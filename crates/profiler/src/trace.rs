use std::io;

use serde_json::json;

use crate::Profile;

/// Writes frames as Chrome trace JSON, which Perfetto opens. Invalid spans are left out.
///
/// # Errors
///
/// Those of the writer.
pub fn write_chrome_trace(writer: impl io::Write, frames: &[Profile]) -> io::Result<()> {
    let spans = || {
        frames
            .iter()
            .flat_map(Profile::walk)
            .filter_map(|(_, span)| Some((span, span.time.clone()?)))
    };
    let origin = spans().map(|(_, time)| time.start).min().unwrap_or(0);
    let microseconds = |nanoseconds: u64| nanoseconds as f64 / 1e3;
    let events: Vec<_> = spans()
        .map(|(span, time)| {
            json!({
                "name": span.label(),
                "ph": "X",
                "pid": 1,
                "tid": 1,
                "ts": microseconds(time.start - origin),
                "dur": microseconds(time.end - time.start),
                "args": span.bytes().map_or(json!({}), |bytes| json!({ "bytes": bytes })),
            })
        })
        .collect();
    let mut writer = io::BufWriter::new(writer);
    serde_json::to_writer(&mut writer, &json!({ "displayTimeUnit": "ns", "traceEvents": events }))?;
    io::Write::flush(&mut writer)
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_stay_text_and_times_start_at_zero() {
        let mut bytes = Vec::new();
        super::write_chrome_trace(&mut bytes, &[crate::profile::example(1)]).unwrap();
        let trace: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
        let events = trace["traceEvents"].as_array().unwrap();
        let found: Vec<_> = (events.iter())
            .map(|event| {
                (
                    event["name"].as_str().unwrap(),
                    event["ts"].as_f64().unwrap(),
                    event["dur"].as_f64().unwrap(),
                )
            })
            .collect();
        let expected = [
            ("frame", 0.0, 10.0),
            ("scan", 0.0, 4.0),
            ("up", 0.0, 1.0),
            ("down", 2.0, 2.0),
            ("draw \"\n", 5.0, 5.0),
        ];
        assert_eq!(found, expected);
    }
}
