openapi: 3.1.0
info:
  title: Tickbox admin API
  version: "1"
  license: {name: MIT, identifier: MIT}
  description: >-
    Runs one Tickbox server from outside; admin.md is the guide. A GET takes its keys in the query, and a POST in a
    JSON body, which may be left out. An unknown key is refused. Later versions may add keys to any answer, and codes
    to errors.
servers:
  - url: http://127.0.0.1:7780
security:
  - adminToken: []

paths:
  /api/v1/status:
    get:
      operationId: getStatus
      summary: The server's game, condition and counts
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/drain:
    post:
      operationId: drain
      summary: Take no new players, let rounds finish, and exit
      description: As SIGTERM does. It cannot be undone, and asking again changes nothing.
      responses:
        "202": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches:
    get:
      operationId: listMatches
      summary: Every match, private ones too, in the order of their codes
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: after, in: query, description: The last page's `next`., schema: {$ref: "#/components/schemas/Line"}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [matches, next]
                properties:
                  matches: {type: array, items: {$ref: "#/components/schemas/MatchSummary"}}
                  next: {type: [string, "null"], description: Null on the last page.}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createMatch
      summary: Open an empty match
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                private: {type: boolean, default: false, description: Only those with its code get in.}
                wait_s:
                  type: integer
                  minimum: 1
                  maximum: 86400
                  default: 60
                  description: For this many seconds it stays open even while empty.
      responses:
        "201": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}:
    parameters: [$ref: "#/components/parameters/code"]
    get:
      operationId: getMatch
      summary: A match, with its players
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/pause:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: pauseMatch
      summary: Pause the round, so that no player can resume it
      description: The answer comes after the tick in which it takes effect.
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/resume:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: resumeMatch
      summary: Resume the round, whoever paused it
      description: The answer comes after the tick in which it takes effect.
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/end:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: endMatch
      summary: Close the match at once
      description: >-
        Its clients get the code `match_closed`, with the reason. An unfinished round leaves no result. The answer is
        the match as it last stood.
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/watch:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: watchMatch
      summary: A link for watching the match
      responses:
        "200":
          description: Where the server needs join tokens, the link carries one, which is good once.
          content:
            application/json:
              schema:
                type: object
                required: [link, token, expires_at]
                properties:
                  link: {type: string, description: A path on this server's HTTP port.}
                  token: {type: [string, "null"], description: "The link's token, for a client of your own."}
                  expires_at: {type: [string, "null"], format: date-time, description: Five minutes on.}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/players/{id}/kick:
    parameters:
      - $ref: "#/components/parameters/code"
      - {name: id, in: path, required: true, description: A player's `id`., schema: {type: integer}}
    post:
      operationId: kickPlayer
      summary: Remove a player, who gets the code `kicked` and cannot resume
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses:
        "200":
          description: The player as they last stood.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Player"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/results:
    get:
      operationId: listResults
      summary: Finished rounds, the newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: before, in: query, description: The last page's `next`., schema: {type: integer, minimum: 1}}
        - {name: match, in: query, description: Only this code's., schema: {$ref: "#/components/schemas/Line"}}
        - name: player
          in: query
          description: Only those with this account; or with this name, for a player who had no token.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: A page. Rounds that finish meanwhile do not shift the later ones.
          content:
            application/json:
              schema:
                type: object
                required: [results, next]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Result"}}
                  next: {type: [integer, "null"], description: Null on the last page.}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/results/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getResult
      summary: One finished round
      responses:
        "200":
          description: The round.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Result"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/leaderboard:
    get:
      operationId: getLeaderboard
      summary: Players' totals over all stored rounds, without bots
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 2147483647, default: 0}}
        - {name: order, in: query, schema: {type: string, enum: [wins, score, best], default: wins}}
        - name: game
          in: query
          description: By default, the one being served.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: The best first.
          content:
            application/json:
              schema:
                type: object
                required: [leaderboard]
                properties:
                  leaderboard: {type: array, items: {$ref: "#/components/schemas/Totals"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/replays:
    get:
      operationId: listReplays
      summary: Recorded rounds, the newest first, with those still being written
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: before, in: query, description: The last page's `next`., schema: {$ref: "#/components/schemas/Line"}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [replays, next]
                properties:
                  replays: {type: array, items: {$ref: "#/components/schemas/Replay"}}
                  next: {type: [string, "null"], description: Null on the last page.}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer}

  parameters:
    code: {name: code, in: path, required: true, description: In either letter case., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}

  requestBodies:
    Reason:
      description: What the players are told.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              reason: {$ref: "#/components/schemas/Line"}

  responses:
    Status:
      description: The server.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Status"}
    Match:
      description: The match.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Match"}
    Error:
      description: A refusal. admin.md gives each code's status and cause.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [code, message]
                properties:
                  code: {type: string, description: For programs.}
                  message: {type: string, description: "For people: it names the cause."}

  schemas:
    Line: {type: string, minLength: 1, maxLength: 200, description: "At most 200 bytes, with no control character."}

    Status:
      type: object
      required: [version, game, tick_rate, started_at, ticking, draining, needs_tokens, keeps_data, players,
                 spectators, bots, matches, max_clients, max_matches, workers]
      properties:
        version: {type: string}
        game: {type: string}
        tick_rate: {type: integer}
        started_at: {type: string, format: date-time}
        ticking: {type: boolean, description: As /healthz says.}
        draining: {type: boolean}
        needs_tokens: {type: boolean, description: Whether only join tokens get in.}
        keeps_data: {type: boolean, description: Whether it has --data.}
        players: {type: integer, description: People with a seat.}
        spectators: {type: integer}
        bots: {type: integer}
        matches: {type: integer}
        max_clients: {type: integer}
        max_matches: {type: integer}
        workers:
          type: array
          description: One for each of --threads.
          items:
            type: object
            required: [port, load, matches, players]
            properties:
              port: {type: integer, description: "UDP, as clients see it."}
              load: {type: number, minimum: 0, maximum: 1}
              matches: {type: integer}
              players: {type: integer}

    MatchSummary:
      type: object
      required: [code, private, state, round, opened_at, worker, port, people, max_players, bots, spectators]
      properties:
        code: {type: string}
        private: {type: boolean}
        state: {type: string, enum: [lobby, countdown, playing, paused, game_over]}
        round: {type: integer}
        opened_at: {type: string, format: date-time}
        worker: {type: integer, description: Its place among the status's `workers`.}
        port: {type: integer, description: Its worker's. A client that joins there needs no redirect.}
        people: {type: integer, description: "Seats taken, by those away and those on their way too."}
        max_players: {type: integer}
        bots: {type: integer}
        spectators: {type: integer}

    Match:
      allOf:
        - $ref: "#/components/schemas/MatchSummary"
        - type: object
          required: [held, played_ms, players]
          properties:
            held: {type: boolean, description: Paused through this API.}
            played_ms: {type: integer, description: "Of this round, without pauses."}
            players:
              type: array
              description: People in the order of joining, then bots.
              items: {$ref: "#/components/schemas/Player"}

    Player:
      type: object
      required: [id, name, account, team, score, away, bot]
      properties:
        id: {type: integer, description: Its entity's.}
        name: {type: string}
        account: {type: [string, "null"], description: The `sub` of its join token.}
        team: {type: [string, "null"]}
        score: {type: integer}
        away: {type: boolean, description: "Its connection has dropped, and it may yet resume."}
        bot: {type: boolean}

    Result:
      type: object
      required: [id, game, level, match, private, round, started_at, ended_at, played_ms, outcome, winner, players,
                 teams]
      properties:
        id: {type: string, description: Also its replay's.}
        game: {type: string}
        level: {type: string}
        match: {type: string}
        private: {type: boolean}
        round: {type: integer}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        played_ms: {type: integer, description: Without pauses.}
        outcome: {type: string, enum: [none, player, team, everyone], description: Who won.}
        winner: {type: [string, "null"], description: A player's name or a team's.}
        players:
          type: array
          description: The highest score first.
          items:
            type: object
            required: [name, player, team, score, won, bot]
            properties:
              name: {type: string}
              player: {type: [string, "null"], description: The `sub` of its join token.}
              team: {type: [string, "null"]}
              score: {type: integer}
              won: {type: boolean}
              bot: {type: boolean}
        teams:
          type: array
          items:
            type: object
            required: [name, score]
            properties:
              name: {type: string}
              score: {type: integer}

    Totals:
      type: object
      required: [rank, player, name, rounds, wins, score, best]
      properties:
        rank: {type: integer}
        player: {type: [string, "null"], description: "The `sub` of its join tokens. Without one, it goes by name."}
        name: {type: string}
        rounds: {type: integer}
        wins: {type: integer}
        score: {type: integer, description: Summed over its rounds.}
        best: {type: integer, description: Its highest score in one round.}

    Replay:
      type: object
      required: [id, bytes, written_at, file, link]
      properties:
        id: {type: string, description: Also its result's.}
        bytes: {type: integer}
        written_at: {type: string, format: date-time}
        file: {type: string, description: The path to download it from. That needs no token.}
        link: {type: string, description: The path of the page that plays it.}
