openapi: 3.1.0
info:
  title: Tickbox admin API
  version: "1"
  license: {name: MIT, identifier: MIT}
  description: >-
    Manages one Tickbox server. admin.md is the guide. A GET takes its parameters in the query string, and a POST takes
    them in an optional JSON body. Unknown parameters are refused. Later versions may add keys to any response, and may
    add error codes.
servers:
  - url: http://127.0.0.1:7780
security:
  - adminToken: []

paths:
  /api/v1/status:
    get:
      operationId: getStatus
      summary: Get the server's game, health, and numbers of players and matches
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/drain:
    post:
      operationId: drain
      summary: Stop accepting players, let rounds finish, and exit
      description: This has the same effect as SIGTERM. It cannot be undone, and repeating the request changes nothing.
      responses:
        "202": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/restart:
    post:
      operationId: restart
      summary: Become the program that is now on disk, and go on with every match
      description: This has the same effect as SIGUSR2. The program is tried first, and the status says if it was refused.
      responses:
        "202": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches:
    get:
      operationId: listMatches
      summary: List all matches, including private ones, sorted by code
      parameters:
        - $ref: "#/components/parameters/limit"
        - name: after
          in: query
          description: The previous page's `next`.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: One page of the list.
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
                private: {type: boolean, default: false, description: A private match can be joined only by code.}
                wait_s:
                  type: integer
                  minimum: 1
                  maximum: 86400
                  default: 60
                  description: The match stays open for this many seconds, even if it is empty.
      responses:
        "201": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}:
    parameters: [$ref: "#/components/parameters/code"]
    get:
      operationId: getMatch
      summary: Get a match and its players
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/pause:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: pauseMatch
      summary: Pause the round, so that no player can resume it
      description: The response is sent after the tick in which the change takes effect.
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/resume:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: resumeMatch
      summary: Resume the round, whoever paused it
      description: The response is sent after the tick in which the change takes effect.
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/end:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: endMatch
      summary: Close the match at once
      description: >-
        The match's clients get the code `match_closed` and the reason. An unfinished round has no result. The response
        has the match's state just before it closed.
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Match"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/matches/{code}/watch:
    parameters: [$ref: "#/components/parameters/code"]
    post:
      operationId: watchMatch
      summary: Get a link for spectating the match
      responses:
        "200":
          description: If the server requires join tokens, the link includes one, which works once.
          content:
            application/json:
              schema:
                type: object
                required: [link, token, expires_at]
                properties:
                  link: {type: string, description: A path on this server's HTTP port.}
                  token: {type: [string, "null"], description: "The link's token, for use in your own client."}
                  expires_at: {type: [string, "null"], format: date-time, description: The token lasts five minutes.}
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
          description: The player's state just before the kick.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Player"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/players:
    get:
      operationId: findPlayers
      summary: Find the people who are in a match now, by name or account
      parameters:
        - $ref: "#/components/parameters/limit"
        - name: name
          in: query
          description: Any part of a name or an account, in any letter case. Without it, everyone is listed.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: The players that were found.
          content:
            application/json:
              schema:
                type: object
                required: [players]
                properties:
                  players: {type: array, items: {$ref: "#/components/schemas/Player"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/results:
    get:
      operationId: listResults
      summary: List finished rounds, newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: before, in: query, description: The previous page's `next`., schema: {type: integer, minimum: 1}}
        - name: match
          in: query
          description: Lists only the rounds of the match with this code.
          schema: {$ref: "#/components/schemas/Line"}
        - name: player
          in: query
          description: Lists only this player's rounds. Give the account, or the name if the player had no token.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: One page of results. Rounds that finish between requests do not shift the later pages.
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
      summary: Get one finished round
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
      summary: List players' totals over all stored rounds, excluding bots
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 2147483647, default: 0}}
        - {name: order, in: query, schema: {type: string, enum: [wins, score, best], default: wins}}
        - name: game
          in: query
          description: The game's name. The default is the game that the server is hosting.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: The players, highest ranked first.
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
      summary: List replays, newest first, including those still being written
      parameters:
        - $ref: "#/components/parameters/limit"
        - name: before
          in: query
          description: The previous page's `next`.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200":
          description: One page of the list.
          content:
            application/json:
              schema:
                type: object
                required: [replays, next]
                properties:
                  replays: {type: array, items: {$ref: "#/components/schemas/Replay"}}
                  next: {type: [string, "null"], description: Null on the last page.}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/saved:
    get:
      operationId: getSaved
      summary: Read an account's saved value, and those of its writes that were refused
      parameters: &savedKey
        - {name: account, in: query, required: true, schema: {$ref: "#/components/schemas/Line"}}
        - name: game
          in: query
          description: The game's name. The default is the game that the server is hosting.
          schema: {$ref: "#/components/schemas/Line"}
      responses:
        "200": &saved
          description: What the account has now.
          content:
            application/json:
              schema:
                type: object
                required: [game, account, revision, saved, pending, refused]
                properties:
                  game: {type: string}
                  account: {type: string}
                  revision: {type: string, description: Empty for an account that has never been written.}
                  saved: {type: [object, "null"]}
                  pending: {type: boolean, description: It has yet to reach the database or the backend.}
                  refused:
                    type: array
                    description: The newest 100.
                    items:
                      type: object
                      required: [revision, refused_at, saved]
                      properties:
                        revision: {type: string}
                        refused_at: {type: string, format: date-time}
                        saved: {type: [object, "null"]}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteSaved
      summary: Delete an account's saved value, and those of its writes that were refused
      parameters: *savedKey
      responses:
        "200": *saved
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer}

  parameters:
    code: {name: code, in: path, required: true, description: A match code. Case is ignored., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}

  requestBodies:
    Reason:
      description: The reason to send to the affected players.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              reason: {$ref: "#/components/schemas/Line"}

  responses:
    Status:
      description: The server's status.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Status"}
    Match:
      description: The match.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Match"}
    Error:
      description: An error. admin.md lists each code's HTTP status and cause.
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
                  code: {type: string, description: Identifies the error for programs.}
                  message: {type: string, description: Explains the cause to a person.}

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
        ticking: {type: boolean, description: Whether /healthz passes.}
        draining: {type: boolean}
        restarting: {type: boolean, description: The program on disk is being tried.}
        restart_refused: {type: [string, "null"], description: Why the last restart did not happen.}
        needs_tokens: {type: boolean, description: Whether joining requires a token.}
        keeps_data: {type: boolean, description: Whether the server was started with --data.}
        players: {type: integer, description: The number of people who have a seat.}
        spectators: {type: integer}
        bots: {type: integer}
        matches: {type: integer}
        max_clients: {type: integer}
        max_matches: {type: integer}
        workers:
          type: array
          description: One item for each thread that runs matches.
          items:
            type: object
            required: [port, load, matches, players]
            properties:
              port: {type: integer, description: "The worker's UDP port, as clients see it."}
              load: {type: number, minimum: 0, maximum: 1}
              matches: {type: integer}
              players: {type: integer}

    MatchSummary:
      type: object
      required: [code, level, title, private, state, round, opened_at, worker, port, people, max_players, bots, spectators]
      properties:
        code: {type: string}
        level: {type: string, description: "The map's name in the game file, or empty for a bare world."}
        title: {type: string, description: "The text in the match's `shared.title`, or empty."}
        private: {type: boolean}
        state: {type: string, enum: [lobby, countdown, playing, paused, game_over]}
        round: {type: integer}
        opened_at: {type: string, format: date-time}
        worker: {type: integer, description: The index of the match's worker in the status's `workers`.}
        port: {type: integer, description: The worker's UDP port. A client that joins there needs no redirect.}
        people: {type: integer, description: "Seats taken, including by players who are away or still joining."}
        max_players: {type: integer}
        bots: {type: integer}
        spectators: {type: integer}

    Match:
      allOf:
        - $ref: "#/components/schemas/MatchSummary"
        - type: object
          required: [held, played_ms, players]
          properties:
            held: {type: boolean, description: Whether the round was paused through this API.}
            played_ms: {type: integer, description: "The current round's playing time, excluding pauses."}
            players:
              type: array
              description: People in the order that they joined, followed by bots.
              items: {$ref: "#/components/schemas/Player"}

    Player:
      type: object
      required: [id, name, account, team, score, away, bot]
      properties:
        id: {type: integer, description: The id of the player's entity.}
        name: {type: string}
        account: {type: [string, "null"], description: The `sub` claim of the player's join token.}
        team: {type: [string, "null"]}
        score: {type: integer}
        away: {type: boolean, description: "Whether the player's connection has dropped. The player may still resume."}
        bot: {type: boolean}
        match: {type: string, description: The code of the player's match. Only a search gives it.}

    Result:
      type: object
      required: [id, game, level, match, private, round, started_at, ended_at, played_ms, outcome, winner, players,
                 teams]
      properties:
        id: {type: string, description: The round's id. Its replay has the same id.}
        game: {type: string}
        level: {type: string}
        match: {type: string}
        private: {type: boolean}
        round: {type: integer}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        played_ms: {type: integer, description: "The playing time, excluding pauses."}
        outcome: {type: string, enum: [none, player, players, team, everyone], description: Who won.}
        winner: {type: [string, "null"], description: The name of the winning player or team.}
        players:
          type: array
          description: Sorted by score, highest first.
          items:
            type: object
            required: [name, player, team, score, won, bot]
            properties:
              name: {type: string}
              player: {type: [string, "null"], description: The `sub` claim of the player's join token.}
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
        player:
          type: [string, "null"]
          description: The `sub` claim of the player's join tokens. Players without a token are grouped by name.
        name: {type: string}
        rounds: {type: integer}
        wins: {type: integer}
        score: {type: integer, description: The player's total score over all rounds.}
        best: {type: integer, description: The player's highest score in one round.}

    Replay:
      type: object
      required: [id, bytes, written_at, file, link]
      properties:
        id: {type: string, description: The round's id. Its result has the same id.}
        bytes: {type: integer}
        written_at: {type: string, format: date-time}
        file: {type: string, description: The path to download the replay from. Downloading needs no token.}
        link: {type: string, description: The path of the page that plays the replay.}
