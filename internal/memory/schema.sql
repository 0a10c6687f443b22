-- Each page as it was last seen. One that is gone has no text.
CREATE TABLE pages (
    name     TEXT PRIMARY KEY,
    version  INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- in Unix milliseconds
    stamp    TEXT NOT NULL,
    text     TEXT NOT NULL
);
CREATE INDEX page_stamps ON pages (name, version, size, modified, stamp); -- spares a sweep the texts

-- The last three columns give the text before a change from the text after it.
CREATE TABLE changes (
    page    TEXT NOT NULL,
    version INTEGER NOT NULL,
    time    INTEGER NOT NULL,
    author  TEXT NOT NULL,
    size    INTEGER NOT NULL,
    head    INTEGER NOT NULL,
    tail    INTEGER NOT NULL,
    middle  TEXT NOT NULL,
    PRIMARY KEY (page, version)
);

CREATE TABLE passages (
    id      INTEGER PRIMARY KEY,
    page    TEXT NOT NULL,
    line    INTEGER NOT NULL,
    heading TEXT NOT NULL,
    text    TEXT NOT NULL
);
CREATE INDEX passages_of_page ON passages (page);
CREATE INDEX passage_pages ON passages (id, page); -- spares ranking the texts
CREATE VIRTUAL TABLE passage_words USING fts5 (title, body, tokenize = ascii, content = '', contentless_delete = 1);
CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
    DELETE FROM passage_words WHERE rowid = old.id;
END;

PRAGMA user_version = 1;
