"""The database schema. Its version is the number of migrations applied: add one for each change, and edit none."""

_FIRST = """
-- An uploaded file.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    packed INTEGER NOT NULL  -- an e-mail or zip file whose members are not listed yet
);
CREATE INDEX packed_documents ON documents (id) WHERE packed;

-- A PDF, image or XML file. A plain upload is its own one member, named ''.
CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    name TEXT NOT NULL,
    file TEXT,  -- the hash of its content; NULL where it could not be unpacked
    unread INTEGER NOT NULL,
    page_count INTEGER NOT NULL DEFAULT 0,
    mended INTEGER NOT NULL DEFAULT 0,  -- a person chose where its invoices start
    UNIQUE (document, name)
);
CREATE INDEX unread_members ON members (id) WHERE unread;

CREATE TABLE readings (
    member INTEGER PRIMARY KEY REFERENCES members,
    pages BLOB NOT NULL,
    xml BLOB,
    rereads TEXT NOT NULL
);

-- What the queue needs, kept narrow so that scanning it is quick.
CREATE TABLE invoices (
    id INTEGER PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members,
    pages TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'held', 'approved', 'rejected', 'replaced')),
    version INTEGER NOT NULL DEFAULT 0,  -- the last event that changed it
    generation INTEGER NOT NULL DEFAULT -1,  -- of the lessons that it was last held against
    note TEXT,
    unseen INTEGER NOT NULL DEFAULT 0,  -- approved in bulk
    export INTEGER REFERENCES exports,  -- the last one that held it
    exported INTEGER NOT NULL DEFAULT 0,  -- since it was last approved
    duplicate_of INTEGER REFERENCES invoices,
    iban_differs_from INTEGER REFERENCES invoices,
    status TEXT,
    doubt REAL,
    vendor_key TEXT,
    vendor TEXT,
    date TEXT,
    due TEXT,
    total REAL,
    summary TEXT,
    search TEXT,
    flagged INTEGER AS (coalesce(duplicate_of, iban_differs_from, export) IS NOT NULL AND state IN ('waiting', 'held')),
    UNIQUE (member, pages)
);
CREATE INDEX queue ON invoices (state, flagged DESC, doubt DESC, id, status, exported, generation);

CREATE TABLE contents (
    invoice INTEGER PRIMARY KEY REFERENCES invoices,
    extracted TEXT NOT NULL,
    corrected TEXT NOT NULL
);

-- What the flags compare, for every invoice that is neither rejected nor replaced.
CREATE TABLE signs (
    invoice INTEGER NOT NULL REFERENCES invoices,
    key TEXT NOT NULL,
    iban TEXT,  -- set where the key names a vendor, NULL where it names an invoice
    approved INTEGER NOT NULL,
    PRIMARY KEY (invoice, key)
) WITHOUT ROWID;
CREATE INDEX signs_by_age ON signs (key, approved, invoice);
CREATE INDEX signs_by_iban ON signs (key, approved, iban);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    invoice INTEGER NOT NULL REFERENCES invoices,
    at TEXT NOT NULL,
    author TEXT,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX events_by_invoice ON events (invoice);
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
CREATE TRIGGER events_are_not_removed BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
CREATE TRIGGER events_are_not_replaced BEFORE INSERT ON events WHEN EXISTS (SELECT 1 FROM events WHERE id = NEW.id)
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

CREATE TABLE lessons (
    id INTEGER PRIMARY KEY REFERENCES events,  -- the approval that taught it
    invoice INTEGER NOT NULL REFERENCES invoices,
    vendor_key TEXT,
    corrected INTEGER NOT NULL,
    withdrawn INTEGER REFERENCES events,
    body TEXT NOT NULL
);
CREATE INDEX lessons_by_invoice ON lessons (invoice);
CREATE INDEX lessons_in_force ON lessons (withdrawn, vendor_key, corrected DESC, id DESC);

CREATE TABLE exports (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    author TEXT,
    name TEXT NOT NULL,
    invoices INTEGER NOT NULL
);
"""

_TAX_COUNTRIES = """
ALTER TABLE signs ADD COLUMN country TEXT NOT NULL DEFAULT '';  -- of a tax id in the key, where it is shown

-- Invoices whose derived rows an earlier release wrote. `upgrade.refresh` empties this.
CREATE TABLE stale (invoice INTEGER PRIMARY KEY REFERENCES invoices);
INSERT INTO stale SELECT id FROM invoices
"""

_SKIPPED = """
ALTER TABLE documents ADD COLUMN origin TEXT NOT NULL DEFAULT 'chosen';  -- 'found' for a file of a dropped folder
ALTER TABLE members ADD COLUMN origin TEXT NOT NULL DEFAULT 'chosen';
-- Of an e-mail's body: how many of the members just before it came with it. It is read after those.
ALTER TABLE members ADD COLUMN attachments INTEGER NOT NULL DEFAULT 0;
-- Why the member gives no invoice.
ALTER TABLE members ADD COLUMN skipped TEXT
"""

MIGRATIONS = [_FIRST, _TAX_COUNTRIES, _SKIPPED]
