"""A loopback stand-in for the part of the Hub that a push uses: one dataset or Space, with LFS."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPO, TOKEN, COMMIT = "lab/scored", "hf_test", "c" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.private = self.created = None  # until the repository exists
        self.files, self.blobs = {}, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def create(self, asked):
        existed = self.private is not None
        if not existed:
            self.private = asked["visibility"] == "private"
            self.created = asked
        return 409 if existed else 200, {"url": f"{self.url}/{asked['type']}s/{REPO}"}

    def commit(self, lines):
        for line in map(json.loads, lines):
            key, value = line["key"], line["value"]
            if key == "file":
                self.files[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                self.files[value["path"]] = self.blobs[value["oid"]]
            elif key == "deletedFile":
                del self.files[value["path"]]
        return 200, {"commitUrl": f"{self.url}/datasets/{REPO}/commit/{COMMIT}", "commitOid": COMMIT}


class _Handler(BaseHTTPRequestHandler):
    def _answer(self, hub, path, body):
        if path.startswith("/blobs/"):
            hub.blobs[hashlib.sha256(body).hexdigest()] = body
            return 200, {}
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {"error": "Invalid credentials"}
        if path == "/api/repos/create":
            return hub.create(json.loads(body))
        if path == "/api/validate-yaml":
            return 200, {}
        if hub.private is None:
            return 404, {"error": "Repository not found"}
        if path in (f"/api/datasets/{REPO}", f"/api/spaces/{REPO}"):
            return 200, {
                "id": REPO,
                "private": hub.private,
                "siblings": [{"rfilename": f} for f in hub.files],
            }
        if "/preupload/" in path:
            paths = [file["path"] for file in json.loads(body)["files"]]
            modes = {
                path: "lfs" if path.endswith((".parquet", ".jpg", ".png")) else "regular" for path in paths
            }
            return 200, {
                "files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]
            }
        if path.endswith("/lfs/objects/batch"):
            upload = {"actions": {"upload": {"href": f"{hub.url}/blobs/new"}}}
            return 200, {"objects": [{**each, **upload} for each in json.loads(body)["objects"]]}
        if "/commit/" in path:
            return hub.commit(body.splitlines())
        if "/resolve/" in path:
            return 200, hub.files[path.rsplit("/", 1)[1]]
        return 404, {"error": path}

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self._answer(self.server, self.path.split("?")[0], body)
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("ETag", hashlib.sha1(data).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        if status == 404:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass
