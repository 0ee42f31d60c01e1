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
fn no_spelling_of_a_path_gives_a_file_outside_the_index() {
    let secrets = ["secret.map", "root/secret.txt", "root/.secret/a.map", "root/secret.MirDB", "root2/secret.map"];
    let outer = folder_of(&[&secrets[..], &["root/Map/0.map"]].concat());
    let server = Server::of(&outer.path().join("root"));
    let steps = ["", ".", "..", "%2e%2E", "%252e%252e", ".%00.", "..%20", "%c0%ae%c0%ae", "Map/..", "0.map/..", "C:"];
    let gaps = ["/", "//", "\\", "%2f", "%5C", "%252f", "%ef%bc%8f"];
    let ends = ["", "/", ".", "%20", "%00.map", "/.", "/a.map", ";.map", "?.map", "%23.map", "::$DATA"];
    let names = [secrets, secrets.map(|name| name.trim_start_matches("root/"))].concat();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let mut pick = |choices: &[&'static str]| random.choice(choices).copied().unwrap();
        let start = [pick(&["/data/", "/data/", "/data/Map/", "/", "/builtin/"]), pick(&steps), pick(&gaps)];
        let path = [start, [pick(&steps), pick(&gaps), pick(&names)]].concat().concat() + pick(&ends);
        let reply = server.get(&path);
        assert!(matches!(reply.status, 400 | 404), "{path}: {}", reply.status);
    }
    assert_eq!(server.get("/data/.//MAP%5C0.map").text(), "root/Map/0.map");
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
