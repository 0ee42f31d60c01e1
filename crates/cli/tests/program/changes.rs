//! How `realmview serve` tells a page that a file was saved.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::support::{Server, folder_of, save};

/// The status line, and the connection after the reply's headers.
fn connect(server: &Server, origin: &str) -> (String, BufReader<TcpStream>) {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
    let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    write!(stream, "GET /changes HTTP/1.1\r\nHost: {}\r\n{origin}{upgrade}\r\n{key}\r\n\r\n", server.address).unwrap();
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    (head[0].clone(), reader)
}

#[test]
fn only_the_servers_own_page_may_listen() {
    let data = folder_of(&["0.map"]);
    let server = Server::of(data.path());
    for origin in ["", "Origin: null\r\n", "Origin: http://foreign.example\r\n", "Origin: http://127.0.0.1:1\r\n"] {
        assert!(connect(&server, origin).0.contains("403"), "{origin}");
    }
}

#[test]
fn a_saved_game_file_is_told_and_a_log_or_a_read_is_not() {
    let data = folder_of(&["Map/0.map"]);
    let server = Server::of(data.path());
    let (status, mut socket) = connect(&server, &format!("Origin: http://{}\r\n", server.address));
    assert!(status.contains("101"), "{status}");
    let mut frame = [0; 9];

    save(data.path(), "Map/server.log", "a line");
    server.get("/data/Map/0.map");
    socket.get_ref().set_read_timeout(Some(Duration::from_millis(700))).unwrap();
    let silence = socket.read_exact(&mut frame).unwrap_err();
    assert!(matches!(silence.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut));

    save(data.path(), "Map/0.map", "saved");
    socket.get_ref().set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    socket.read_exact(&mut frame).unwrap();
    assert_eq!(&frame[2..], b"changed");
}
