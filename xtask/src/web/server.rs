//! A web server just large enough for the page: it serves files on the loopback interface, and
//! passes on whatever is posted to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};

const LONGEST_REQUEST: u64 = 1 << 20;

pub struct Server {
    pub url: String,
    /// The body of each POST, in order.
    pub posts: Receiver<String>,
}

impl Server {
    /// Serves the files that lie directly in `folders`, on a free port, until the program ends.
    pub fn start(folders: Vec<PathBuf>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("opening a port")?;
        let url = format!("http://{}", listener.local_addr()?);
        let (sender, posts) = mpsc::channel();
        std::thread::spawn(move || {
            // A thread each, because browsers open connections that they never use.
            for stream in listener.incoming().flatten() {
                let (folders, sender) = (folders.clone(), sender.clone());
                std::thread::spawn(move || answer(&stream, &folders, &sender));
            }
        });
        Ok(Self { url, posts })
    }
}

fn answer(stream: &TcpStream, folders: &[PathBuf], posts: &Sender<String>) -> Result<()> {
    let mut request = BufReader::new(stream.take(LONGEST_REQUEST));
    let lines = request.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    match head.first().context("no request")?.split([' ', '?']).collect::<Vec<_>>()[..] {
        ["POST", ..] => {
            let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: "));
            let mut body = String::new();
            request.take(length.context("no length")?.parse()?).read_to_string(&mut body)?;
            posts.send(body)?;
            respond(stream, "200 OK", "text/plain", b"")
        }
        ["GET", path, ..] if let Some(file) = find(folders, path) => {
            respond(stream, "200 OK", media_type(&file), &std::fs::read(&file)?)
        }
        _ => respond(stream, "404 Not Found", "text/plain", b"not found"),
    }
}

/// Compares names and joins no paths, so that no request can leave the folders.
fn find(folders: &[PathBuf], path: &str) -> Option<PathBuf> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let mut files = folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
    files.find(|file| file.file_name() == name).map(|file| file.path())
}

fn media_type(file: &Path) -> &'static str {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "text/plain",
    }
}

fn respond(mut stream: &TcpStream, status: &str, media_type: &str, body: &[u8]) -> Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        body.len()
    );
    Ok(stream.write_all(&[head.as_bytes(), body].concat())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_in_the_folders_are_found() {
        let outer = tempfile::tempdir().unwrap();
        let folders = [outer.path().join("page")];
        std::fs::create_dir(&folders[0]).unwrap();
        std::fs::write(folders[0].join("index.html"), "").unwrap();
        std::fs::write(outer.path().join("outside"), "").unwrap();
        assert_eq!(find(&folders, "/"), Some(folders[0].join("index.html")));
        assert_eq!(find(&folders, "/../outside"), None);
    }
}
