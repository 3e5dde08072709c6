//! Serves the page's files on the loopback interface, and passes on whatever is posted to it.

use std::fs::File;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Method, Request, Response};

const LONGEST_POST: u64 = 1 << 20;

pub struct Server {
    pub url: String,
    /// The body of each POST, in order.
    pub posts: Receiver<String>,
}

impl Server {
    /// Serves the files that lie directly in `folders`, on a free port, until the program ends.
    pub fn start(folders: Vec<PathBuf>) -> Result<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0))
            .map_err(|error| anyhow!("opening a port: {error}"))?;
        let (url, (sender, posts)) = (format!("http://{}", server.server_addr()), mpsc::channel());
        std::thread::spawn(move || {
            server.incoming_requests().for_each(|request| _ = answer(request, &folders, &sender))
        });
        Ok(Self { url, posts })
    }
}

fn answer(mut request: Request, folders: &[PathBuf], posts: &Sender<String>) -> Result<()> {
    if *request.method() == Method::Post {
        let mut body = String::new();
        request.as_reader().take(LONGEST_POST).read_to_string(&mut body)?;
        posts.send(body)?;
        return Ok(request.respond(Response::empty(200))?);
    }
    let Some(file) = request.url().split('?').next().and_then(|path| find(folders, path)) else {
        return Ok(request.respond(Response::empty(404))?);
    };
    let headers = [("Content-Type", media_type(&file)), ("Cache-Control", "no-store")];
    let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
    Ok(request
        .respond(headers.fold(Response::from_file(File::open(file)?), Response::with_header))?)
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
