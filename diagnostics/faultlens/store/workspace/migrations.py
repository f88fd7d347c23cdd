"""The schema, as numbered steps. A released step never changes. Times are seconds of UTC."""

MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    CREATE TABLE assets (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL DEFAULT 'machine',
        name TEXT NOT NULL,
        settings TEXT NOT NULL,
        is_wanted INTEGER NOT NULL DEFAULT 0,
        is_retired INTEGER NOT NULL DEFAULT 0,
        model_id INTEGER REFERENCES models,
        revision INTEGER NOT NULL DEFAULT 1
    );
    CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        asset_id INTEGER NOT NULL REFERENCES assets,
        version INTEGER NOT NULL,
        name TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        made_at REAL NOT NULL,
        classes TEXT NOT NULL,
        method TEXT NOT NULL,
        root_id INTEGER REFERENCES models,
        against INTEGER,
        change TEXT,
        replaced_id INTEGER REFERENCES models,
        was_used INTEGER NOT NULL DEFAULT 0,
        UNIQUE (asset_id, version)
    );
    CREATE TABLE model_files (model_id INTEGER PRIMARY KEY REFERENCES models, file BLOB NOT NULL);
    CREATE TABLE states (
        asset_id INTEGER PRIMARY KEY REFERENCES assets,
        state TEXT NOT NULL,
        detail TEXT NOT NULL,
        beat_at REAL NOT NULL,
        data_at REAL,
        view TEXT NOT NULL,
        unit TEXT,
        simulated INTEGER NOT NULL,
        memory TEXT NOT NULL
    );
    CREATE TABLE pieces (
        asset_id INTEGER NOT NULL REFERENCES assets,
        source TEXT NOT NULL,
        name TEXT NOT NULL,
        mark INTEGER NOT NULL,
        size INTEGER NOT NULL,
        modified_ns INTEGER NOT NULL,
        origin_s REAL NOT NULL,
        done INTEGER NOT NULL,
        end_s REAL NOT NULL,
        is_whole INTEGER NOT NULL,
        written INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        PRIMARY KEY (asset_id, source, name)
    ) WITHOUT ROWID;
    CREATE INDEX pieces_by_mark ON pieces (asset_id, source, mark);
    CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        asset_id INTEGER NOT NULL REFERENCES assets,
        alarm_id INTEGER REFERENCES alarms,
        kind TEXT NOT NULL,
        start_s REAL NOT NULL,
        duration_s REAL NOT NULL,
        time REAL NOT NULL,
        file TEXT NOT NULL,
        file_start_s REAL NOT NULL,
        channel INTEGER NOT NULL,
        sensor TEXT NOT NULL,
        peak REAL NOT NULL,
        unit TEXT,
        above_db REAL,
        character TEXT NOT NULL,
        arrivals TEXT NOT NULL,
        region_m TEXT NOT NULL,
        status TEXT NOT NULL,
        label TEXT NOT NULL,
        confidence REAL,
        novelty REAL,
        rpm REAL,
        simulated INTEGER NOT NULL,
        replayed INTEGER NOT NULL,
        inhibited INTEGER NOT NULL,
        model_id INTEGER REFERENCES models
    );
    CREATE INDEX events_by_asset ON events (asset_id, id);
    CREATE TABLE likeness (event_id INTEGER PRIMARY KEY REFERENCES events, vector BLOB NOT NULL);
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        asset_id INTEGER NOT NULL REFERENCES assets,
        time REAL NOT NULL,
        who TEXT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL
    );
    CREATE TABLE labels (
        event_id INTEGER NOT NULL REFERENCES events,
        decision_id INTEGER NOT NULL REFERENCES decisions,
        PRIMARY KEY (event_id, decision_id)
    ) WITHOUT ROWID;
    CREATE INDEX labels_by_decision ON labels (decision_id);
    CREATE TABLE notes (
        event_id INTEGER NOT NULL REFERENCES events,
        decision_id INTEGER NOT NULL REFERENCES decisions,
        PRIMARY KEY (event_id, decision_id)
    ) WITHOUT ROWID;
    CREATE INDEX notes_by_decision ON notes (decision_id);
    CREATE TABLE waveforms (
        event_id INTEGER PRIMARY KEY REFERENCES events,
        worth INTEGER NOT NULL,
        about TEXT NOT NULL,
        samples BLOB NOT NULL
    );
    CREATE INDEX waveforms_by_worth ON waveforms (worth, event_id);
    CREATE TABLE trends (
        asset_id INTEGER NOT NULL REFERENCES assets,
        time REAL NOT NULL,
        start_s REAL NOT NULL,
        highest_rms REAL,
        unknown_share REAL,
        stopped INTEGER NOT NULL,
        levels BLOB NOT NULL,
        UNIQUE (asset_id, time, start_s)
    );
    CREATE TABLE alarms (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        asset_id INTEGER REFERENCES assets,
        "group" TEXT NOT NULL,
        causes TEXT NOT NULL,
        channel INTEGER,
        start_s REAL NOT NULL,
        since REAL NOT NULL,
        last_at REAL NOT NULL,
        count INTEGER NOT NULL DEFAULT 0,
        calls INTEGER NOT NULL DEFAULT 1,
        cleared_at REAL,
        acknowledged_at REAL,
        acknowledged_by TEXT NOT NULL DEFAULT '',
        shelved_until REAL,
        shelved_because TEXT NOT NULL DEFAULT '',
        first_event INTEGER REFERENCES events,
        last_event INTEGER REFERENCES events,
        largest_event INTEGER REFERENCES events,
        simulated INTEGER NOT NULL,
        replayed INTEGER NOT NULL
    );
    CREATE INDEX alarms_by_group ON alarms (asset_id, "group", id);
    CREATE INDEX open_alarms ON alarms (id) WHERE cleared_at IS NULL OR acknowledged_at IS NULL;
    CREATE TABLE inhibits (
        id INTEGER PRIMARY KEY,
        asset_id INTEGER NOT NULL REFERENCES assets,
        since REAL NOT NULL,
        until REAL NOT NULL,
        reason TEXT NOT NULL
    );
    CREATE INDEX inhibits_by_end ON inhibits (asset_id, until);
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY,
        time REAL NOT NULL,
        who TEXT NOT NULL,
        action TEXT NOT NULL,
        asset_id INTEGER REFERENCES assets,
        detail TEXT NOT NULL
    );
    """,
    # A sample's time is on the clock of the laboratory or monitor that gave it.
    """
    CREATE TABLE transformers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        "key" TEXT NOT NULL UNIQUE,
        built_year REAL,
        voltage_kv REAL,
        simulated INTEGER NOT NULL
    );
    CREATE TABLE gas_samples (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        transformer_id INTEGER NOT NULL REFERENCES transformers ON DELETE CASCADE,
        digest INTEGER NOT NULL,
        time INTEGER,
        H2 REAL, CH4 REAL, C2H6 REAL, C2H4 REAL, C2H2 REAL, CO REAL, CO2 REAL, O2 REAL, N2 REAL,
        UNIQUE (transformer_id, digest)
    );
    CREATE TABLE former_names (
        "key" TEXT PRIMARY KEY,
        transformer_id INTEGER NOT NULL REFERENCES transformers ON DELETE CASCADE
    ) WITHOUT ROWID;
    CREATE TABLE degassings (
        transformer_id INTEGER NOT NULL REFERENCES transformers ON DELETE CASCADE,
        time INTEGER NOT NULL,
        PRIMARY KEY (transformer_id, time)
    ) WITHOUT ROWID;
    """,
    # A part is a whole table, as NumPy's zip of arrays: a log may have millions of rows.
    """
    CREATE TABLE fleets (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        simulated INTEGER NOT NULL,
        faults TEXT NOT NULL,
        revision INTEGER NOT NULL DEFAULT 1
    );
    CREATE TABLE fleet_parts (
        fleet_id INTEGER NOT NULL REFERENCES fleets ON DELETE CASCADE,
        part TEXT NOT NULL,
        data BLOB NOT NULL,
        UNIQUE (fleet_id, part)
    );
    CREATE TABLE fleet_imports (
        id INTEGER PRIMARY KEY,
        fleet_id INTEGER NOT NULL REFERENCES fleets ON DELETE CASCADE,
        time REAL NOT NULL,
        part TEXT NOT NULL,
        file TEXT NOT NULL,
        rows INTEGER NOT NULL,
        added INTEGER NOT NULL
    );
    CREATE TABLE fleet_forecasts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        fleet_id INTEGER NOT NULL REFERENCES fleets ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        made_at REAL NOT NULL,
        day INTEGER,
        chargers INTEGER NOT NULL,
        failing INTEGER NOT NULL,
        at_risk INTEGER NOT NULL,
        body BLOB NOT NULL
    );
    """,
    # An import keeps its own rows for a while, so that it can be undone. Earlier ones are settled.
    # An event is recognised by a later version than the one that judged it.
    """
    ALTER TABLE fleets ADD COLUMN clock TEXT NOT NULL DEFAULT '';
    UPDATE fleets SET clock = 'as written';
    ALTER TABLE fleet_imports ADD COLUMN data BLOB;
    INSERT INTO fleet_parts
        SELECT fleet_id, 'settled ' || part, data FROM fleet_parts WHERE part != 'history';
    CREATE TABLE removed_samples (
        transformer_id INTEGER NOT NULL REFERENCES transformers ON DELETE CASCADE,
        digest INTEGER NOT NULL,
        PRIMARY KEY (transformer_id, digest)
    ) WITHOUT ROWID;
    CREATE TABLE recognised (
        model_id INTEGER NOT NULL REFERENCES models,
        event_id INTEGER NOT NULL REFERENCES events,
        label TEXT NOT NULL,
        PRIMARY KEY (model_id, event_id)
    ) WITHOUT ROWID;
    CREATE INDEX unknown_events ON events (asset_id, id, status) WHERE status IN ('unknown', '');
    CREATE TABLE trend_hours (
        asset_id INTEGER NOT NULL REFERENCES assets,
        time REAL NOT NULL,
        highest_rms REAL,
        unknown_share REAL,
        PRIMARY KEY (asset_id, time)
    ) WITHOUT ROWID;
    INSERT INTO trend_hours
        SELECT asset_id, 3600 * CAST(time / 3600 AS INTEGER), max(highest_rms), avg(unknown_share)
        FROM trends GROUP BY 1, 2;
    """,
)
