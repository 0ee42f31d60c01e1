//! What `realmview serve` keeps to itself. A server's folder holds accounts and passwords beside its maps.

use crate::support::{Server, folder_of};

#[test]
fn nothing_outside_the_index_is_served() {
    let outer = folder_of(&["outside.map", "root/0.map", "root/Accounts.txt", "root/.git/a.map", "root/Server.MirDB"]);
    let server = Server::of(&outer.path().join("root"));
    assert_eq!(server.listed(), ["0.map", "Server.MirDB"]);

    let absolute = format!("/data/{}", outer.path().join("outside.map").display().to_string().replace(' ', "%20"));
    for path in [
        "/data/Accounts.txt",
        "/data/Server.MirDB",
        "/data/.git/a.map",
        "/data/",
        "/data/../outside.map",
        "/data/%2e%2e/outside.map",
        "/data/..%2foutside.map",
        "/data/..%5coutside.map",
        "/data/0.map/../Accounts.txt",
        "/data/Accounts.txt%00.map",
        "/../../Cargo.toml",
        "/%2e%2e/%2e%2e/Cargo.toml",
        "/0.map",
        &absolute,
    ] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
}

#[test]
fn it_answers_this_computer_only_and_never_writes() {
    let data = folder_of(&["0.map"]);
    let server = Server::of(data.path());
    assert!(server.address.starts_with("127.0.0.1:"));
    for (host, status) in [
        ("LocalHost:9000", 200),
        ("[::1]:9000", 200),
        ("foreign.example", 403),
        ("localhost.foreign.example", 403),
        ("127.0.0.1.foreign.example", 403),
        ("", 403),
    ] {
        assert_eq!(server.send("GET", "/data/0.map", host, &[]).status, status, "{host}");
    }
    for method in ["PUT", "POST", "DELETE", "OPTIONS"] {
        assert_eq!(server.send(method, "/data/0.map", "localhost", &["Content-Length: 0"]).status, 405);
    }
    let reply = server.get_with("/data/0.map", &["Origin: http://foreign.example"]);
    assert_eq!(reply.text(), "0.map");
    assert!(!reply.headers.keys().any(|name| name.starts_with("access-control")));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_a_game_file_in_the_folders_given() {
    let outer = folder_of(&["else/secret.map", "root/0.map", "root/1.map", "root/Accounts.txt", "root/Server.MirDB"]);
    let root = outer.path().join("root");
    let link = |name, target| std::os::unix::fs::symlink(target, root.join(name)).unwrap();
    link("alias.map", "0.map");
    link("out.map", "../else/secret.map");
    link("folder", "../else");
    link("accounts.map", "Accounts.txt");
    link("database.map", "Server.MirDB");
    link("broken.map", "absent");
    link("loop", ".");
    let server = Server::of(&root);

    assert_eq!(server.get("/data/alias.map").text(), "root/0.map");
    std::fs::remove_file(root.join("1.map")).unwrap();
    link("1.map", "../else/secret.map");
    for name in ["1.map", "out.map", "folder/secret.map", "accounts.map", "database.map", "broken.map", "loop/0.map"] {
        assert_eq!(server.get(&format!("/data/{name}")).status, 404, "{name}");
    }
    let warnings = server.stop();
    assert!(["out.map", "folder", "broken.map"].iter().all(|name| warnings.contains(name)), "{warnings}");
}
