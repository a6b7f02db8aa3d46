openapi: 3.1.0
info:
  title: Tactus
  version: "1"
  description: >-
    Finds songs, and gives their audio, beats, bars and sections. Times are seconds from the first
    decoded sample. Every GET also answers HEAD. JSON and text are sent with gzip to clients that
    accept it. Searches, look-ups, timelines and events refuse a parameter that they do not know.
    Clients should ignore members they do not know.
servers:
  - url: /
security:
  - token: []
tags:
  - {name: Finding, description: Searching the sources.}
  - {name: Tracks, description: One song and what is known of it.}
  - {name: Boards, description: "Players, scores, replays and news."}
  - {name: Server, description: State and upkeep.}

paths:
  /v1/search:
    get:
      operationId: search
      tags: [Finding]
      summary: Search the sources
      description: >-
        Words match in any order. Sources that have not answered after `wait` are named in `pending`
        and carry on. Making the same request again collects their hits, merged with the rest, and
        asks no source twice.
      parameters:
        - name: q
          in: query
          description: Up to 512 bytes. Empty lists the songs that the server holds.
          schema: {type: string}
        - $ref: "#/components/parameters/source"
        - name: limit
          in: query
          description: The most tracks to return.
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - name: cursor
          in: query
          description: The `next` of the page before.
          schema: {type: string}
        - $ref: "#/components/parameters/sourceWait"
      responses:
        "200":
          description: The hits, best first.
          content:
            application/json:
              schema:
                type: object
                required: [tracks, next, pending, errors]
                properties:
                  tracks: {type: array, items: {$ref: "#/components/schemas/Track"}}
                  next: {type: [string, "null"]}
                  pending: {$ref: "#/components/schemas/Pending"}
                  errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/lookup:
    get:
      operationId: lookup
      tags: [Finding]
      summary: Find the one track for a known song
      description: Prefers the studio recording. A poor match is refused with 404.
      parameters:
        - {name: title, in: query, required: true, description: The song's title., schema: {type: string}}
        - {name: artist, in: query, description: The song's artist., schema: {type: string}}
        - {name: duration, in: query, description: Its length in seconds., schema: {type: number, minimum: 0}}
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/sourceWait"
      responses:
        "200":
          description: The match.
          content:
            application/json:
              schema:
                type: object
                required: [track, confidence, pending, errors]
                properties:
                  track: {$ref: "#/components/schemas/Track"}
                  confidence: {type: number, minimum: 0, maximum: 1}
                  pending: {$ref: "#/components/schemas/Pending"}
                  errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/albums:
    get:
      operationId: listAlbums
      tags: [Finding]
      summary: List albums
      description: >-
        Those of the library, the uploads and Subsonic. `/v1/tracks?album_id=` gives the songs of one.
      parameters:
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/artist"
        - $ref: "#/components/parameters/genre"
        - $ref: "#/components/parameters/listSource"
        - name: sort
          in: query
          description: "artist, name, tracks, added or random. A minus before it reverses it. Without it: artist."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [albums]
                    properties:
                      albums: {type: array, items: {$ref: "#/components/schemas/Group"}}
                      pending: {$ref: "#/components/schemas/Pending"}
                      errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/playlists:
    get:
      operationId: listPlaylists
      tags: [Finding]
      summary: List playlists
      description: >-
        The .m3u files in the music folders, and Subsonic's. `/v1/tracks?playlist=` gives the songs of one.
      parameters:
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/listSource"
        - name: sort
          in: query
          description: "name, tracks, added or random. A minus before it reverses it. Without it: name."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [playlists]
                    properties:
                      playlists: {type: array, items: {$ref: "#/components/schemas/Group"}}
                      pending: {$ref: "#/components/schemas/Pending"}
                      errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/artists:
    get:
      operationId: listArtists
      tags: [Finding]
      summary: List artists
      description: >-
        Pass a `name` as `artist` to `/v1/albums` or `/v1/tracks`.
      parameters:
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/genre"
        - name: sort
          in: query
          description: "name, tracks, added or random. A minus before it reverses it. Without it: name."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [artists]
                    properties:
                      artists: {type: array, items: {$ref: "#/components/schemas/Group"}}
                      pending: {$ref: "#/components/schemas/Pending"}
                      errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/genres:
    get:
      operationId: listGenres
      tags: [Finding]
      summary: List genres
      description: >-
        Pass a `name` as `genre` to the other lists.
      parameters:
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/artist"
        - name: sort
          in: query
          description: "name, tracks, added or random. A minus before it reverses it. Without it: name."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [genres]
                    properties:
                      genres: {type: array, items: {$ref: "#/components/schemas/Group"}}
                      pending: {$ref: "#/components/schemas/Pending"}
                      errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/folders:
    get:
      operationId: listFolders
      tags: [Finding]
      summary: List folders
      description: >-
        The music folders, or the folders inside one. `/v1/tracks?folder=` gives the songs of one.
      parameters:
        - $ref: "#/components/parameters/words"
        - name: parent
          in: query
          description: A folder's id.
          schema: {type: string}
        - name: sort
          in: query
          description: "name, tracks, added or random. A minus before it reverses it. Without it: name."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [folders]
                    properties:
                      folders: {type: array, items: {$ref: "#/components/schemas/Group"}}
                      pending: {$ref: "#/components/schemas/Pending"}
                      errors: {$ref: "#/components/schemas/SourceErrors"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/catalogue:
    get:
      operationId: getCatalogue
      tags: [Finding]
      summary: The catalogue's size, and how far its analysis has come
      responses:
        "200":
          description: The state.
          content:
            application/json:
              schema:
                type: object
                required: [version, indexing, tracks, albums, playlists, artists, genres, folders, analysis]
                properties:
                  version: {$ref: "#/components/schemas/CatalogueVersion"}
                  indexing: {type: boolean, description: The lists may not have every song yet.}
                  tracks: {type: integer}
                  albums: {type: integer}
                  playlists: {type: integer}
                  artists: {type: integer}
                  genres: {type: integer}
                  folders: {type: integer}
                  analysis:
                    type: object
                    description: Counts of the library's songs.
                    required: [enabled, done, failed, waiting]
                    properties:
                      enabled: {type: boolean}
                      done: {type: integer}
                      failed: {type: integer}
                      waiting: {type: integer}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/tracks:
    get:
      operationId: listTracks
      tags: [Finding]
      summary: List and filter the catalogue
      description: >-
        The library, the uploads, and the remote songs that have been cached or analysed. Filters combine.
        Names are compared without regard to case, accents and punctuation. Tracks that lack the value
        that is sorted by come last.
      parameters:
        - $ref: "#/components/parameters/words"
        - name: title
          in: query
          description: A whole title.
          schema: {type: string}
        - $ref: "#/components/parameters/artist"
        - name: album
          in: query
          description: A whole album name.
          schema: {type: string}
        - $ref: "#/components/parameters/genre"
        - name: isrc
          in: query
          description: An ISRC, with or without its dashes.
          schema: {type: string}
        - name: album_id
          in: query
          description: The songs of one album, by disc and track.
          schema: {type: string}
        - name: playlist
          in: query
          description: The songs of one playlist, in its order.
          schema: {type: string}
        - name: folder
          in: query
          description: The songs in and below one folder, by path.
          schema: {type: string}
        - name: deep
          in: query
          description: With `folder`, false leaves out its subfolders.
          schema: {type: boolean, default: true}
        - name: ids
          in: query
          description: Up to 100 track ids with commas between, in that order. Unknown ones are left out.
          schema: {type: string}
        - name: recordings
          in: query
          description: The same by recording, with one track for each. The first 16 digits are enough.
          schema: {type: string}
        - $ref: "#/components/parameters/listSource"
        - name: analyzed
          in: query
          description: Only tracks that have been analysed, or only the others.
          schema: {type: boolean}
        - name: key
          in: query
          description: Keys with commas between, such as `Am`, `Bb major`, `8A` or `none`.
          schema: {type: string}
        - name: min_tempo
          in: query
          description: The least beats a minute.
          schema: {type: number, minimum: 0}
        - name: max_tempo
          in: query
          description: The most beats a minute.
          schema: {type: number, minimum: 0}
        - name: min_energy
          in: query
          description: The least energy, from 0 to 1.
          schema: {type: number, minimum: 0}
        - name: max_energy
          in: query
          description: The most energy, from 0 to 1.
          schema: {type: number, minimum: 0}
        - name: min_duration
          in: query
          description: The least seconds.
          schema: {type: number, minimum: 0}
        - name: max_duration
          in: query
          description: The most seconds.
          schema: {type: number, minimum: 0}
        - name: min_stars
          in: query
          description: The least stars.
          schema: {type: number, minimum: 0}
        - name: max_stars
          in: query
          description: The most stars.
          schema: {type: number, minimum: 0}
        - name: mode
          in: query
          description: Whose stars the filter and the sort use.
          schema: {type: string, enum: [tunnel, road], default: tunnel}
        - name: difficulty
          in: query
          description: The same.
          schema: {type: string, enum: [easy, normal, hard, expert], default: normal}
        - name: like
          in: query
          description: A track id, or a tempo, an energy and a key as in `124,0.7,Am`. The nearest songs come first.
          schema: {type: string}
        - name: sort
          in: query
          description: "artist, title, album, path, added, duration, tempo, key, energy, loudness, stars or random. A minus before it reverses it. Without it: artist."
          schema: {type: string}
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageCursor"
        - $ref: "#/components/parameters/pageOffset"
        - $ref: "#/components/parameters/pageWait"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - type: object
                    required: [tracks]
                    properties:
                      tracks: {type: array, items: {$ref: "#/components/schemas/Track"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    post:
      operationId: upload
      tags: [Tracks]
      summary: Upload a song
      description: >-
        The body is the file itself, under any Content-Type; a multipart form is refused. It is analysed
        before the answer, so its timeline is ready at once. The same bytes give the same id. Uploads
        are kept until deleted.
      parameters:
        - name: name
          in: query
          description: The file's name, which is the title when the file has no tags.
          schema: {type: string}
        - $ref: "#/components/parameters/priority"
      requestBody:
        required: true
        content:
          "*/*":
            schema: {type: string, contentMediaType: application/octet-stream}
      responses:
        "200": {$ref: "#/components/responses/TrackState"}
        "201": {$ref: "#/components/responses/TrackState"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/NotAudio"}
        "429": {$ref: "#/components/responses/Busy"}
        "507": {$ref: "#/components/responses/NoSpace"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getTrack
      tags: [Tracks]
      summary: Describe a track
      description: Fetches no audio.
      responses:
        "200": {$ref: "#/components/responses/TrackState"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteTrack
      tags: [Tracks]
      summary: Forget a track
      description: >-
        Drops its stored audio, and its timelines unless another track is the same recording. A library
        file is never touched. The owner's token can delete any track, and a player's token what it
        uploaded. An upload that several tokens sent stays until each of them has deleted it.
      responses:
        "204": {description: Forgotten.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/timeline:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getTimeline
      tags: [Tracks]
      summary: Beats, bars, onsets and sections
      description: >-
        Fetches and analyses the song if needed. The work carries on after a 202. Each choice of
        detector, preset and settings is cached apart, for the recording: a file that has only been
        retagged or moved keeps its timelines. `stepmania` and `osu` name the file as /audio does.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/detector"
        - $ref: "#/components/parameters/preset"
        - $ref: "#/components/parameters/set"
        - $ref: "#/components/parameters/priority"
        - name: wait
          in: query
          description: Seconds to wait for the result.
          schema: {type: number, minimum: 0, maximum: 600, default: 30}
      responses:
        "200":
          description: The timeline.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
            Tactus-Audio-Sha256: {$ref: "#/components/headers/AudioSha256"}
            Tactus-Recording: {$ref: "#/components/headers/Recording"}
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: timeline.schema.json
                  - title: Spotify audio analysis
                    type: object
                    required: [meta, track, bars, beats, tatums, sections, segments]
                  - title: JAMS
                    type: object
                    required: [file_metadata, annotations]
            text/plain:
              schema: {type: string}
            audio/midi:
              schema: {type: string, contentMediaType: audio/midi}
        "202":
          description: Not ready yet. Ask again.
          headers:
            Retry-After: {$ref: "#/components/headers/RetryAfter"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Progress"}
        "304": {description: It still has the ETag given in If-None-Match.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/NotAudio"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/events:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getEvents
      tags: [Tracks]
      summary: Follow a song's download and analysis
      description: >-
        Starts the same work as the timeline call. Each event is one `data:` line that holds a
        Progress object. One is sent at once, then on each change (ten a second at most), and at
        least once a second. The stream ends after the stage `ready` or `failed`.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/detector"
        - $ref: "#/components/parameters/preset"
        - $ref: "#/components/parameters/set"
        - $ref: "#/components/parameters/priority"
      responses:
        "200":
          description: Server-sent events.
          content:
            text/event-stream:
              schema: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/audio:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getAudio
      tags: [Tracks]
      summary: The bytes that were analysed
      description: >-
        Fetches the song if needed. The answer starts with the source's first byte and flows while
        the download runs. If the download then fails, the connection is broken off, so half a song
        never looks whole. `Range: bytes=N-` resumes at any time; while the size is unknown its
        Content-Range is `bytes N-9007199254740991/*` (RFC 8673). ETag and Tactus-Audio-Sha256 are
        sent once the song is whole; check resumed audio against the hash that comes with the timeline.
      parameters:
        - $ref: "#/components/parameters/priority"
        - name: Range
          in: header
          description: One range of bytes. If-Range is honoured.
          schema: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Audio"}
        "206": {$ref: "#/components/responses/Audio"}
        "304": {description: It still has the ETag given in If-None-Match.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "416": {$ref: "#/components/responses/BadRange"}
        "422": {$ref: "#/components/responses/NotAudio"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/opus:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getOpus
      tags: [Tracks]
      summary: A small copy of the audio, for a slow link
      description: >-
        Stereo Opus in Ogg, at 96 kbit/s. It has the original's time 0 and length to the sample, so the
        track's timeline fits it. Fetches the song if needed, and then flows while it is encoded. Failures
        and `Range` are as for /audio. Tactus-Audio-Sha256 and Tactus-Recording are the original's; ETag is
        the copy's, and is sent once the copy is whole.
      parameters:
        - $ref: "#/components/parameters/priority"
        - name: Range
          in: header
          description: One range of bytes. If-Range is honoured.
          schema: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Audio"}
        "206": {$ref: "#/components/responses/Audio"}
        "304": {description: It still has the ETag given in If-None-Match.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "416": {$ref: "#/components/responses/BadRange"}
        "422": {$ref: "#/components/responses/NotAudio"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/cover:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getCover
      tags: [Tracks]
      summary: Cover art
      description: From the file or from its source. 404 when there is none.
      parameters:
        - name: size
          in: query
          description: Gives a JPEG whose longer side is at most this, rounded up to 64, 128, 256, 512 or 1024.
          schema: {type: integer, minimum: 1, maximum: 1024}
      responses:
        "200":
          description: The picture.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            image/jpeg: {}
            image/png: {}
            image/webp: {}
        "304": {description: It still has the ETag given in If-None-Match.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/players:
    get:
      operationId: listPlayers
      tags: [Boards]
      summary: The players
      responses:
        "200":
          description: The players, in the order that they came.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Players"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    post:
      operationId: join
      tags: [Boards]
      summary: Join, and get a token of your own
      description: >-
        For the shared address's token, or the owner's. From then on, use the new token for every call. A name
        that looks like another player's is refused with 409. Once `limit.players` have joined through an
        address, the answer is 403.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/PlayerName"}
      responses:
        "201":
          description: The new player.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewPlayer"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/players/me:
    get:
      operationId: getMe
      tags: [Boards]
      summary: Who this token is
      responses:
        "200":
          description: The player, or null for the shared address.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Me"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/players/{player}:
    parameters:
      - $ref: "#/components/parameters/player"
    patch:
      operationId: renamePlayer
      tags: [Boards]
      summary: Rename a player
      description: >-
        For the owner.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/PlayerName"}
      responses:
        "200":
          description: The player.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Player"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: removePlayer
      tags: [Boards]
      summary: Remove a player
      description: >-
        For the owner. Their token is revoked, and their scores and fixes are removed.
      responses:
        "204": {description: Done.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/scores:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getBoard
      tags: [Boards]
      summary: A course's board
      description: >-
        Each player's best score, best first. Without `course`, it is the course for this recording, mode,
        difficulty and beat fix, which the server builds if it has none.
      parameters:
        - name: mode
          in: query
          description: The mode of play.
          schema: {type: string, enum: [tunnel, road], default: tunnel}
        - name: difficulty
          in: query
          description: The difficulty.
          schema: {type: string, enum: [easy, normal, hard, expert], default: normal}
        - {name: fix, in: query, description: The beat fix., schema: {$ref: "#/components/schemas/BeatFix"}}
        - name: course
          in: query
          description: One of this song's courses, whatever the three above say.
          schema: {$ref: "#/components/schemas/Sha256"}
        - name: limit
          in: query
          description: The most scores to return.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - $ref: "#/components/parameters/priority"
        - $ref: "#/components/parameters/analysisWait"
      responses:
        "200":
          description: The board.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Board"}
        "202": {$ref: "#/components/responses/Analysing"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    post:
      operationId: sendScore
      tags: [Boards]
      summary: Send a replay
      description: >-
        The server plays the replay's inputs on its own level, and stores the score that it gets. The score is
        on the disk when the answer comes. Sending the same run again is safe. A replay may have 4 MB, and its
        song 30 minutes.
      parameters:
        - $ref: "#/components/parameters/priority"
        - $ref: "#/components/parameters/analysisWait"
      requestBody:
        required: true
        content:
          "*/*":
            schema: {type: string, description: "A replay, as the game's --record writes it."}
      responses:
        "200":
          description: You had sent this run before.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SentScore"}
        "201":
          description: The new score.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SentScore"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/boards:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: listBoards
      tags: [Boards]
      summary: A song's boards that have scores
      parameters:
        - $ref: "#/components/parameters/priority"
        - $ref: "#/components/parameters/analysisWait"
      responses:
        "200":
          description: Up to 100 boards, those with most players first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Boards"}
        "202": {$ref: "#/components/responses/Analysing"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/tracks/{id}/fixes:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: listFixes
      tags: [Boards]
      summary: The beat fixes that players share
      parameters:
        - $ref: "#/components/parameters/priority"
        - $ref: "#/components/parameters/analysisWait"
      responses:
        "200":
          description: The fixes, the most used first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Fixes"}
        "202": {$ref: "#/components/responses/Analysing"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    post:
      operationId: shareFix
      tags: [Boards]
      summary: Share your beat fix
      description: >-
        A player shares one fix for a recording, and an empty one withdraws it. Sending a score shares its fix
        too.
      parameters:
        - $ref: "#/components/parameters/priority"
        - $ref: "#/components/parameters/analysisWait"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [fix]
              properties:
                fix: {$ref: "#/components/schemas/BeatFix"}
      responses:
        "204": {description: Done.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/courses/{course}:
    parameters:
      - $ref: "#/components/parameters/course"
    get:
      operationId: getCourse
      tags: [Boards]
      summary: The level that a board is for
      responses:
        "200":
          description: The level, as proto/level.schema.json describes it.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {type: object, required: [version, course, mode, difficulty, objects]}
        "304": {description: Not changed.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/scores:
    get:
      operationId: listScores
      tags: [Boards]
      summary: Every score, newest first
      parameters:
        - {name: player, in: query, description: Only this player's., schema: {type: integer, minimum: 1}}
        - name: limit
          in: query
          description: The most scores to return.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        "200":
          description: A page of scores.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ScorePage"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/scores/{score}:
    parameters:
      - $ref: "#/components/parameters/score"
    get:
      operationId: getScore
      tags: [Boards]
      summary: A score, with its song and course
      responses:
        "200":
          description: The score.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FullScore"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: removeScore
      tags: [Boards]
      summary: Remove a score
      description: >-
        For the owner, or the score's player. Their next best takes its place.
      responses:
        "204": {description: Done.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/scores/{score}/replay:
    parameters:
      - $ref: "#/components/parameters/score"
    get:
      operationId: getReplay
      tags: [Boards]
      summary: A score's replay
      description: >-
        The board's level with the player's inputs, to watch or to race.
      responses:
        "200":
          description: The replay.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            text/plain:
              schema: {type: string}
        "304": {description: Not changed.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/news:
    get:
      operationId: getNews
      tags: [Boards]
      summary: What has happened since last time
      parameters:
        - name: since
          in: query
          description: The `cursor` of the last news that was shown.
          schema: {type: integer, minimum: 0, default: 0}
      responses:
        "200":
          description: The news.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/News"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/sources:
    get:
      operationId: getSources
      tags: [Server]
      summary: The enabled sources and the programs they need
      responses:
        "200": {$ref: "#/components/responses/Sources"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/tools:
    post:
      operationId: installTools
      tags: [Server]
      summary: Install or update yt-dlp and Deno
      description: >-
        Downloads the official releases into the data folder and verifies their checksums. Answers
        when done; meanwhile `installing` in GET /v1/sources shows the progress. Needs the owner's token.
      responses:
        "200": {$ref: "#/components/responses/Sources"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        5XX: {$ref: "#/components/responses/Failure"}

  /v1/settings:
    get:
      operationId: getSettings
      tags: [Server]
      summary: The presets and analysis settings that a request may choose
      responses:
        "200":
          description: The choices.
          content:
            application/json:
              schema:
                type: object
                required: [presets, settings, pin]
                properties:
                  pin: {type: [string, "null"], description: "The pin in the server's address, if it has one."}
                  presets: {type: array, items: {type: string}}
                  settings:
                    type: array
                    items:
                      type: object
                      required: [key, value, help]
                      properties:
                        key: {type: string}
                        value: {type: string, description: What this server uses unless asked otherwise.}
                        help: {type: string}
                        min: {type: number}
                        max: {type: number}
                        choices: {type: string, description: The values it takes with `|` between.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}

  /v1/health:
    get:
      operationId: getHealth
      tags: [Server]
      summary: State and version
      security: []
      responses:
        "200":
          description: The server is up. It is `degraded` while its disk is full, or its database damaged or read-only.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties:
                  status: {type: string, enum: [ok, degraded]}
                  detail: {type: string, description: Why it is degraded.}
                  version: {type: string}

  /v1/openapi.json:
    get:
      operationId: getSpec
      tags: [Server]
      summary: This description
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: {type: object, required: [openapi, paths]}
        "304": {description: It still has the ETag given in If-None-Match.}

  /v1/timeline.schema.json:
    get:
      operationId: getTimelineSchema
      tags: [Server]
      summary: The JSON Schema of a timeline
      security: []
      responses:
        "200":
          description: JSON Schema.
          content:
            application/json:
              schema: {type: object}
        "304": {description: It still has the ETag given in If-None-Match.}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Server]
      summary: Counters for Prometheus
      responses:
        "200":
          description: The Prometheus text format.
          content:
            text/plain:
              schema: {type: string}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/Busy"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: >-
        The owner's token; a player's, which cannot install and deletes only its own uploads; or one that
        only reads /metrics.

  parameters:
    id:
      name: id
      in: path
      required: true
      description: A track's id.
      schema: {type: string, pattern: "^[A-Za-z0-9._~-]{1,255}$"}
    player: {name: player, in: path, required: true, description: A player's id., schema: {type: integer}}
    score: {name: score, in: path, required: true, description: A score's id., schema: {type: integer}}
    course:
      name: course
      in: path
      required: true
      description: A course's id.
      schema: {$ref: "#/components/schemas/Sha256"}
    analysisWait:
      name: wait
      in: query
      description: Seconds to wait if the song has to be analysed first.
      schema: {type: number, minimum: 0, maximum: 600, default: 30}
    source:
      name: source
      in: query
      description: >-
        Source names with commas between; all of them when absent. `local` stands for the library,
        the uploads and the cached songs, and never waits, so it suits searching while someone types.
      schema: {type: string}
    words:
      name: q
      in: query
      description: Words, each of which must begin a word of the names.
      schema: {type: string}
    artist:
      name: artist
      in: query
      description: A whole name; any one of a song's artists, or its album's.
      schema: {type: string}
    genre:
      name: genre
      in: query
      description: A whole name.
      schema: {type: string}
    listSource:
      name: source
      in: query
      description: Names of sources, with commas between.
      schema: {type: string}
    seed:
      name: seed
      in: query
      description: The same seed gives `sort=random` the same order.
      schema: {type: integer, minimum: 0, default: 0}
    pageLimit:
      name: limit
      in: query
      description: The most to return.
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
    pageCursor:
      name: cursor
      in: query
      description: The `next` of the page before. Songs that come or go meanwhile shift nothing.
      schema: {type: string}
    pageOffset:
      name: offset
      in: query
      description: How many to skip, in place of a cursor.
      schema: {type: integer, minimum: 0, default: 0}
    pageWait:
      name: wait
      in: query
      description: Seconds to wait for a first scan, or for Subsonic's first list.
      schema: {type: number, minimum: 0, maximum: 600, default: 2}
    sourceWait:
      name: wait
      in: query
      description: Seconds to wait for remote sources.
      schema: {type: number, minimum: 0, maximum: 600, default: 5}
    format:
      name: format
      in: query
      description: The format of the timeline.
      schema:
        type: string
        enum: [json, beats, spotify, jams, audacity, midi, midi-melody, stepmania, osu]
        default: json
    detector:
      name: detector
      in: query
      description: The beat detector; the server's own choice when absent.
      schema: {type: string, enum: [net, flux, grid]}
    preset:
      name: preset
      in: query
      description: One of the presets that GET /v1/settings lists.
      schema: {type: string}
    set:
      name: set
      in: query
      description: KEY=VALUE for a setting that GET /v1/settings lists. May be repeated.
      schema: {type: array, items: {type: string}}
    priority:
      name: priority
      in: query
      description: "`player` says that a person is waiting, and puts the song ahead of batch work."
      schema: {type: string, enum: [batch, player], default: batch}

  headers:
    ETag:
      description: For If-None-Match.
      schema: {type: string}
    AudioSha256:
      description: The SHA-256 of the whole audio.
      schema: {$ref: "#/components/schemas/Sha256"}
    Recording:
      description: The recording's id, once the song has been analysed.
      schema: {$ref: "#/components/schemas/Recording"}
    RetryAfter:
      description: Seconds to wait before asking again.
      required: true
      schema: {type: string, pattern: "^[0-9]+$"}

  responses:
    BadRequest:
      description: >-
        A parameter is wrong or unknown, or the body is a form. `detail` names it.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: >-
        The token is missing, wrong or revoked. Send the header `Authorization: Bearer TOKEN`, with the
        token from the server's address.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      description: >-
        This token may not make this call, or the server takes no uploads. Ask the server's owner.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotFound:
      description: >-
        There is no such track, cover, match, player, score or course. Ids come from a search or an upload.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    TooSlow:
      description: >-
        The upload was slower than `limit.upload_rate`. Send it again over a better connection.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    TooLarge:
      description: >-
        The song is larger or longer than the server allows. `detail` names the setting.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    BadRange:
      description: >-
        The range lies outside the song. Content-Range gives its size.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NotAudio:
      description: >-
        The file is not audio that the server can decode, or it crashed or hung the decoder.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Conflict:
      description: >-
        The name is taken, the token is a player already, or the replay is a copy of another player's.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Refused:
      description: >-
        The run does not count, and `detail` says why; or the song is not audio.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Analysing:
      description: The song is still being fetched or analysed. Ask again.
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Progress"}
    NoSpace:
      description: >-
        The server's disk is full, or its uploads are at `limit.uploads_mb`. Delete an upload.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Failure:
      description: >-
        The server (500, 503, 507) or the song's source (502, 504) failed. `detail` gives the cause, and
        asking again later may work.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Busy:
      description: >-
        The queue is full, or this token has used its share of requests, connections, the queue or
        memory. Ask again after Retry-After.
      headers:
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    TrackState:
      description: The track. An upload is answered with 201 when it is new.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/TrackState"}
    Audio:
      description: The file as its source gave it, or from /opus, its copy.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
        Tactus-Audio-Sha256: {$ref: "#/components/headers/AudioSha256"}
        Tactus-Recording: {$ref: "#/components/headers/Recording"}
        Content-Disposition:
          description: The file's name, made from its artist and title.
          required: true
          schema: {type: string, pattern: '^inline; filename="[A-Za-z0-9._~-]+"$'}
      content:
        audio/*: {}
        application/octet-stream: {}
    Sources:
      description: The sources.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Sources"}

  schemas:
    Sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
    Recording:
      description: >-
        A hash of the audio stream, without the file's tags, cover and name. Files that differ only in
        those have the same one, and another encoding has another. Absent until the song has been analysed.
      type: string
      pattern: "^[0-9a-f]{64}$"
    SourceName: {type: string, enum: [library, upload, subsonic, youtube, audius, archive]}
    Pending:
      description: Sources that are still searching.
      type: array
      items: {$ref: "#/components/schemas/SourceName"}
    SourceErrors:
      description: Sources that failed.
      type: array
      items:
        type: object
        required: [source, detail]
        properties:
          source: {$ref: "#/components/schemas/SourceName"}
          detail: {type: string}
    Track:
      type: object
      required: [id, title, artist, album, duration, source, cached]
      properties:
        id: {type: string}
        title: {type: string}
        artist: {type: string}
        album: {type: string}
        album_artist: {type: string, description: "Absent when unknown, as are the next three."}
        genre: {type: string}
        disc_number: {type: integer, minimum: 1}
        track_number: {type: integer, minimum: 1}
        duration: {type: [number, "null"], description: Null when the source does not say.}
        source: {$ref: "#/components/schemas/SourceName"}
        cached: {type: boolean, description: The server holds the whole audio.}
        isrc: {type: string}
        album_id: {type: string, description: "For `/v1/tracks?album_id=`."}
        recording: {$ref: "#/components/schemas/Recording"}
        tempo:
          type: number
          description: Beats a minute, or 0 for none. Absent until the song is analysed, as are the rest.
        meter: {type: integer}
        loudness: {type: number, description: In LUFS.}
        energy: {type: number, minimum: 0, maximum: 1, description: On one scale for all songs.}
        key:
          type: [object, "null"]
          required: [tonic, mode, confidence, name, camelot]
          properties:
            tonic: {type: integer, minimum: 0, maximum: 11, description: Semitones from C.}
            mode: {type: string, enum: [major, minor]}
            confidence: {type: number, minimum: 0, maximum: 1}
            name: {type: string, examples: [A minor]}
            camelot: {type: string, examples: [8A]}
        stars:
          type: object
          description: By mode and then by difficulty, with the default level settings.
          additionalProperties: {type: object, additionalProperties: {type: number}}
    CatalogueVersion:
      type: string
      description: Changes when songs, names or playlists do, but not with each analysis of a library song.
    Page:
      type: object
      required: [next, total, version]
      properties:
        next: {type: [string, "null"], description: Null on the last page.}
        total: {type: integer, description: On all pages.}
        version: {$ref: "#/components/schemas/CatalogueVersion"}
    Group:
      type: object
      description: An album, a playlist, an artist, a genre or a folder.
      required: [id, name, tracks, duration]
      properties:
        id: {type: string}
        name: {type: string}
        tracks: {type: integer}
        duration: {type: number}
        cover: {type: string, description: A path on this server. It gives 404 if there is no picture.}
        artist: {type: string, description: Of an album.}
        source: {$ref: "#/components/schemas/SourceName"}
        missing: {type: integer, description: A playlist's entries that are not in the library.}
        albums: {type: integer, description: Of an artist or a genre.}
        folders: {type: integer, description: Inside a folder.}
        path: {type: string, description: "Of a music folder, and only for the owner's token."}
    TrackState:
      allOf:
        - $ref: "#/components/schemas/Track"
        - type: object
          required: [state]
          properties:
            state:
              description: >-
                `remote`: not fetched. `stored`: fetched, but with no timeline for the server's own
                settings. Otherwise a stage, as in Progress.
              type: string
              enum: [remote, stored, queued, connecting, downloading, analyzing, ready, failed]
            size: {type: integer, description: "Bytes of audio, once it is whole."}
            sha256: {$ref: "#/components/schemas/Sha256"}
            recording: {$ref: "#/components/schemas/Recording"}
            error: {$ref: "#/components/schemas/Problem"}
    Progress:
      type: object
      required: [stage, bytes_done, bytes_total]
      properties:
        stage:
          type: string
          enum: [queued, connecting, downloading, analyzing, ready, failed]
        bytes_done: {type: integer, description: Bytes that the server has of the audio.}
        bytes_total: {type: [integer, "null"], description: Null while unknown.}
        sha256: {$ref: "#/components/schemas/Sha256"}
        recording: {$ref: "#/components/schemas/Recording"}
        error: {$ref: "#/components/schemas/Problem"}
    Sources:
      type: object
      required: [sources, library, tools, can_install, installing]
      properties:
        sources: {type: array, items: {$ref: "#/components/schemas/SourceName"}}
        library:
          type: object
          required: [indexing, tracks, skipped]
          properties:
            indexing: {type: boolean}
            tracks: {type: integer}
            skipped: {type: integer, description: Files and folders that could not be read.}
        tools:
          description: Empty when the youtube source is off.
          type: array
          items:
            type: object
            required: [name, state, version]
            properties:
              name: {type: string, enum: [yt-dlp, deno]}
              state: {type: string, enum: [missing, stale, ready]}
              version: {type: string}
        can_install: {type: boolean, description: Whether this token may POST /v1/tools.}
        installing:
          type: [object, "null"]
          required: [name, bytes_done, bytes_total]
          properties:
            name: {type: string}
            bytes_done: {type: integer}
            bytes_total: {type: [integer, "null"]}
    PlayerName: {type: string, minLength: 1, maxLength: 24, description: Text. Escape it before showing it.}
    Player:
      type: object
      required: [id, name, joined]
      properties:
        id: {type: integer}
        name: {$ref: "#/components/schemas/PlayerName"}
        joined: {type: integer, description: Unix time.}
        scores: {type: integer, description: "How many they have, in a list of players."}
    NewPlayer:
      allOf:
        - $ref: "#/components/schemas/Player"
        - {type: object, required: [token], properties: {token: {type: string}}}
    Players:
      type: object
      required: [players]
      properties:
        players: {type: array, items: {$ref: "#/components/schemas/Player"}}
    Me:
      type: object
      required: [server, address, player, can_join]
      properties:
        server: {type: string, description: The same after a restart or a restored backup.}
        address: {type: string, description: "The server's address with this token, for a second device."}
        player: {oneOf: [{$ref: "#/components/schemas/Player"}, {type: "null"}]}
        can_join: {type: boolean}
    BeatFix:
      description: >-
        Empty for none, or any of `tempo:half`, `double` or `between`, `downbeat:BEATS`, `detector:NAME`,
        `preset:NAME` and `meter:BEATS`, with commas between them.
      type: string
    Course:
      type: object
      required: [course, mode, difficulty, fix, recording]
      properties:
        course: {$ref: "#/components/schemas/Sha256"}
        mode: {type: string}
        difficulty: {type: string}
        fix: {$ref: "#/components/schemas/BeatFix"}
        recording: {$ref: "#/components/schemas/Recording"}
    Score:
      type: object
      required: [id, player, player_id, score, accuracy, rank, max_combo, time]
      properties:
        id: {type: integer}
        player: {$ref: "#/components/schemas/PlayerName"}
        player_id: {type: integer}
        score: {type: integer}
        accuracy: {type: number, minimum: 0, maximum: 1}
        rank: {type: string, enum: [SS, S, A, B, C, D]}
        max_combo: {type: integer}
        time: {type: integer, description: "When it reached the server, in Unix time."}
        place: {type: integer, minimum: 1, description: Of the player's best on the board.}
    BoardTrack:
      type: object
      required: [id, title, artist, duration, source]
      properties:
        id: {type: string}
        title: {type: string}
        artist: {type: string}
        duration: {type: [number, "null"]}
        source: {$ref: "#/components/schemas/SourceName"}
    FullScore:
      allOf:
        - $ref: "#/components/schemas/Score"
        - $ref: "#/components/schemas/Course"
        - type: object
          required: [track, challenge]
          properties:
            track: {$ref: "#/components/schemas/BoardTrack"}
            challenge: {type: string, description: The path of a link that races this run. It holds no token.}
            your_score: {type: integer, description: "In news of a record: your best on that course."}
            new: {type: boolean, description: "In news of what others play: it came after `since`."}
    SentScore:
      allOf:
        - $ref: "#/components/schemas/FullScore"
        - type: object
          required: [place, players, best]
          properties:
            players: {type: integer, description: How many are on the board.}
            best: {type: boolean, description: This is your best on the course.}
    ScorePage:
      type: object
      required: [scores, next]
      properties:
        scores: {type: array, items: {$ref: "#/components/schemas/FullScore"}}
        next: {type: [string, "null"]}
    Board:
      allOf:
        - $ref: "#/components/schemas/Course"
        - type: object
          required: [players, scores, you, rival]
          properties:
            players: {type: integer, description: How many are on the board.}
            scores: {type: array, items: {$ref: "#/components/schemas/Score"}}
            you:
              description: Your best.
              oneOf: [{$ref: "#/components/schemas/Score"}, {type: "null"}]
            rival:
              description: The next score above yours, or the last if you have none.
              oneOf: [{$ref: "#/components/schemas/Score"}, {type: "null"}]
    Boards:
      type: object
      required: [recording, boards]
      properties:
        recording: {$ref: "#/components/schemas/Recording"}
        boards:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Course"
              - type: object
                required: [players, best]
                properties:
                  players: {type: integer}
                  best: {$ref: "#/components/schemas/Score"}
    Fixes:
      type: object
      required: [recording, fixes]
      properties:
        recording: {$ref: "#/components/schemas/Recording"}
        fixes:
          type: array
          items:
            type: object
            required: [fix, players, yours]
            properties:
              fix: {$ref: "#/components/schemas/BeatFix"}
              players: {type: array, items: {$ref: "#/components/schemas/PlayerName"}}
              yours: {type: boolean}
    News:
      type: object
      required: [cursor, beaten, playing, song_of_the_day]
      properties:
        cursor: {type: integer, description: Pass it as `since` next time.}
        beaten:
          description: Up to 20 runs since then that took a record which you have not won back.
          type: array
          items: {$ref: "#/components/schemas/FullScore"}
        playing:
          description: The last run of each other player, up to 20, newest first.
          type: array
          items: {$ref: "#/components/schemas/FullScore"}
        song_of_the_day:
          description: Null while the server has no song.
          type: [object, "null"]
          required: [day, track]
          properties:
            day: {type: string, format: date, description: In UTC.}
            track: {$ref: "#/components/schemas/BoardTrack"}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type:
          type: string
          enum:
            - urn:tactus:invalid
            - urn:tactus:unauthorized
            - urn:tactus:forbidden
            - urn:tactus:not-found
            - urn:tactus:conflict
            - urn:tactus:refused
            - urn:tactus:too-large
            - urn:tactus:not-audio
            - urn:tactus:crashed
            - urn:tactus:rate-limited
            - urn:tactus:busy
            - urn:tactus:no-space
            - urn:tactus:io
            - urn:tactus:damaged
            - urn:tactus:internal
            - urn:tactus:network
            - urn:tactus:truncated
            - urn:tactus:upstream
            - urn:tactus:unavailable
            - urn:tactus:tool-missing
            - urn:tactus:cancelled
            - urn:tactus:stalled
            - urn:tactus:timeout
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: "The cause, for people."}
