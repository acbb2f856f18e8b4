-- A store as format 1 wrote it. Never edit it: every later release must open it.
PRAGMA application_id = 1095910734;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL);
INSERT INTO "documents" VALUES('suite','{"seed": 0, "seeds": 2, "timeout": 60.0, "memory": 4.0, "max_seeds": 2, "search": false, "search_code": "", "compile": true, "written": {"seeds": 2, "horizons": [10], "games": ["experts(n_actions=2)"], "learners": ["ftl", "bad.py"], "adversaries": ["ftl-killer"]}, "folder": "/study", "boards": [{"game": "experts(n_actions=2)", "spec": "experts(n_actions=2)", "key": "8cae7ef42ab5a9b651463b505084a99a", "horizons": [10], "minimax": {"value": 1.2304687500000002, "exact": true}, "scale": 2.6327688477341593, "rates": {}, "learners": {"ftl": {"key": "8e4371741e19fe52f9a9534dcd21d1e6", "spec": "ftl", "installed": true, "author": "", "about": "Follow the leader.\n\nRule: play uniformly over the actions with the least L.\nBound: none below order T; `ftl-killer` costs it T/2 \u2212 1/4 with two actions.\nSource: Hannan 1957; Cesa-Bianchi and Lugosi 2006, section 3.2.", "bounds": {}, "searched": {}}, "bad.py:Illegal": {"key": "9d4eb957d3a60db69125ed66e7a3cbbd", "spec": "bad.py:Illegal", "installed": false, "author": "", "about": "", "bounds": {}, "searched": {}}}, "adversaries": {"ftl-killer": {"key": "4e540b1713ac002a5af5bd086eb66050", "spec": "ftl-killer", "installed": true, "author": "", "about": "Staggers the totals, then gives loss 1 to each leader in turn.\n\nRound 1 gives action i the loss (K \u2212 1 \u2212 i)/K. With two actions the sequence is (1/2, 0), then\n(0, 1) and (1, 0) alternately.", "least_mean": null}}}], "notes": [], "versions": {"regret-arena": "0.1.0", "numpy": "2.4.6", "numba": "0.68.1", "scipy": "1.17.1", "python": "3.11.7", "referee": "1"}, "other_versions": [], "name": "", "submissions": [], "retired": []}',1833741504);
CREATE TABLE matches (
    pairing INTEGER NOT NULL REFERENCES pairings, seed INTEGER NOT NULL, status TEXT NOT NULL,
    value REAL, sampled REAL, curve BLOB NOT NULL, details BLOB NOT NULL, seconds REAL NOT NULL,
    fault TEXT NOT NULL, reason TEXT NOT NULL, traceback TEXT NOT NULL, time_limit REAL,
    memory_limit REAL, checksum INTEGER NOT NULL,
    PRIMARY KEY (pairing, seed)
);
INSERT INTO "matches" VALUES(1,0,'ok',4.75,4.5,X'000000000000D03F000000000000E83F000000000000F43F000000000000FC3F000000000000024000000000000006400000000000000A400000000000000E4000000000000011400000000000001340',X'00000000000013400000000000001140',0.000447177,'','','',NULL,NULL,2117724844);
INSERT INTO "matches" VALUES(1,1,'ok',4.75,5.0,X'000000000000D03F000000000000E83F000000000000F43F000000000000FC3F000000000000024000000000000006400000000000000A400000000000000E4000000000000011400000000000001340',X'00000000000013400000000000001140',0.000172367,'','','',NULL,NULL,224117725);
INSERT INTO "matches" VALUES(2,0,'forfeit',NULL,NULL,X'',X'',0.0,'learner','forfeited in round 1: it played [0.6, 0.6]: its sum is 1.2. Make it 1, to within 1e-06','',NULL,NULL,1222188944);
INSERT INTO "matches" VALUES(2,1,'forfeit',NULL,NULL,X'',X'',0.0,'learner','forfeited in round 1: it played [0.6, 0.6]: its sum is 1.2. Make it 1, to within 1e-06','',NULL,NULL,1178531649);
INSERT INTO "matches" VALUES(3,0,'ok',0.25,-1.5,X'000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F',X'000000000000D03F000000000000D0BF',0.000197725,'','','',NULL,NULL,3738681494);
INSERT INTO "matches" VALUES(3,1,'ok',0.25,2.0,X'000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F000000000000D03F',X'000000000000D03F000000000000D0BF',9.2818e-05,'','','',NULL,NULL,1681071107);
INSERT INTO "matches" VALUES(4,0,'ok',NULL,NULL,X'',X'7B7D',0.0,'','','',NULL,NULL,1170741697);
INSERT INTO "matches" VALUES(5,0,'ok',NULL,NULL,X'',X'7B7D',0.0,'','','',NULL,NULL,1170741697);
CREATE TABLE pairings (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, checkpoints BLOB NOT NULL);
INSERT INTO "pairings" VALUES(1,'7bc8991d630737843ec7d4b209a14248',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A00000000000000');
INSERT INTO "pairings" VALUES(2,'18e9c46abce98b619738422e979f4684',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A00000000000000');
INSERT INTO "pairings" VALUES(3,'e4707c565311e622a4a07492687491bc',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A00000000000000');
INSERT INTO "pairings" VALUES(4,'3d1060b374a92d2ec79e783595af81e6',X'');
INSERT INTO "pairings" VALUES(5,'aa8fb2069ffafe41f77458c5eb6c05aa',X'');
CREATE TABLE roster (
    position INTEGER PRIMARY KEY, pairing INTEGER NOT NULL REFERENCES pairings,
    track TEXT NOT NULL, score TEXT NOT NULL, game TEXT NOT NULL, learner TEXT NOT NULL,
    adversary TEXT NOT NULL, kind TEXT NOT NULL, horizon INTEGER NOT NULL, seeds INTEGER NOT NULL,
    entered INTEGER NOT NULL, baseline INTEGER NOT NULL
);
INSERT INTO "roster" VALUES(1,1,'experts','regret','experts(n_actions=2)','ftl','ftl-killer','oblivious',10,2,1,0);
INSERT INTO "roster" VALUES(2,2,'experts','regret','experts(n_actions=2)','bad.py:Illegal','ftl-killer','oblivious',10,2,1,0);
INSERT INTO "roster" VALUES(3,3,'experts','regret','experts(n_actions=2)','uniform','ftl-killer','oblivious',10,2,0,1);
COMMIT;
