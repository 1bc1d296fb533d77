// The enums, structs and options of tickbox.h. Units are pixels and seconds. X, Y is the top-left corner.
namespace Tickbox
{
    // BEGIN GENERATED types, by client-sdk/tools/generate_bindings.py
    public enum ItemKind { Nil, Bool, Number, Text, Bytes, List, Map }
    public enum Status { Connecting, Connected, Resuming, Closed }
    public enum MatchState { Lobby, Countdown, Playing, Paused, GameOver }
    public enum Scoring { Player, Team, Shared }
    public enum ShapeType { Box, Circle, Polygon, Polyline }
    public enum EventType { State, Pickup, Hit, Death, Join, Leave, Custom, Jump, Land }

    public sealed class ConnectOptions
    {
        /// <summary>"host" or "host:port"; 127.0.0.1:7777.</summary>
        public string Address;
        /// <summary>Up to 32 bytes of UTF-8.</summary>
        public string Name;
        /// <summary>A match's code; by default, any with a free seat.</summary>
        public string Match;
        /// <summary>Open a private match, which others join by its code.</summary>
        public bool Create;
        public bool Spectate;
        /// <summary>Join nothing: fetch the open matches, then close with the reason "listed".</summary>
        public bool List;
        /// <summary>For the game's `join` rule; up to 256 bytes.</summary>
        public object Options;
        /// <summary>To wait for a server that does not answer; 5.</summary>
        public double Timeout;
        /// <summary>Added to the round trip.</summary>
        public double LatencyMs;
        /// <summary>By which that varies, either way.</summary>
        public double JitterMs;
        /// <summary>In each direction, in short bursts.</summary>
        public double LossPercent;
        /// <summary>From your backend, for a server that has a secret; up to 768 bytes.</summary>
        public string Token;
        /// <summary>The server's public key, as it prints it: no other server is spoken to.</summary>
        public string ServerKey;
        /// <summary>Do not encrypt; not with a token or a key.</summary>
        public bool Plaintext;
        /// <summary>A resume key: take that seat again, in place of joining.</summary>
        public string Resume;

        internal unsafe Native.tbx_client_options ToNative(Pins pins) => new Native.tbx_client_options
        {
            @address = pins.Text(Address),
            @name = pins.Text(Name),
            @match = pins.Text(Match),
            @create = (byte)(Create ? 1 : 0),
            @spectate = (byte)(Spectate ? 1 : 0),
            @list = (byte)(List ? 1 : 0),
            @options = pins.Data(Options),
            @timeout = Timeout,
            @latency_ms = LatencyMs,
            @jitter_ms = JitterMs,
            @loss_percent = LossPercent,
            @token = pins.Text(Token),
            @server_key = pins.Text(ServerKey),
            @plaintext = (byte)(Plaintext ? 1 : 0),
            @resume = pins.Text(Resume),
        };
    }

    public struct Match
    {
        public readonly string Code;
        public readonly string Game;
        public readonly string Level;
        /// <summary>The world.</summary>
        public readonly double X;
        /// <summary>The world.</summary>
        public readonly double Y;
        /// <summary>The world.</summary>
        public readonly double W;
        /// <summary>The world.</summary>
        public readonly double H;
        /// <summary>How much of it the server tells of, about the player; 0 for all.</summary>
        public readonly double ViewW;
        /// <summary>How much of it the server tells of, about the player; 0 for all.</summary>
        public readonly double ViewH;
        public readonly int TickRate;
        public readonly int SnapshotRate;
        /// <summary>Of the newest snapshot.</summary>
        public readonly long Tick;
        public readonly MatchState State;
        public readonly int Round;
        public readonly int Players;
        /// <summary>Played in this round.</summary>
        public readonly double Time;
        /// <summary>In this state; negative where no timer ends it.</summary>
        public readonly double TimeLeft;
        /// <summary>Your entity's id; 0 for a spectator.</summary>
        public readonly uint You;
        /// <summary>The player who may pause.</summary>
        public readonly uint Leader;
        public readonly bool WaitsForReady;
        /// <summary>Shared by all.</summary>
        public readonly double Score;
        /// <summary>In game over: the id of the player who won alone, or 0.</summary>
        public readonly uint Winner;
        /// <summary>In game over: the team that won, from 1, or 0.</summary>
        public readonly int WinnerTeam;
        /// <summary>In game over: whether everyone won.</summary>
        public readonly bool AllWon;
        /// <summary>What the rules put in `match.shared`.</summary>
        public readonly Data Shared;
        /// <summary>In game over: the server has yet to store the result, and names no winner until then.</summary>
        public readonly bool ResultPending;
        /// <summary>What the rules put in your player's `private`.</summary>
        public readonly Data PrivateValues;
        /// <summary>The digest of the art that the server has for this match, or "".</summary>
        public readonly string Art;
        /// <summary>0 for none.</summary>
        public readonly double ScoreToWin;
        /// <summary>Of a round; 0 for none.</summary>
        public readonly double TimeLimit;
        /// <summary>Whose score counts.</summary>
        public readonly Scoring Scoring;
        /// <summary>Send "chat" with a text, and get custom events of that name.</summary>
        public readonly bool HasChat;

        internal unsafe Match(Native.tbx_match_info* from, Copier copier)
        {
            Code = copier.Text(from->@code);
            Game = copier.Text(from->@game);
            Level = copier.Text(from->@level);
            X = from->@x;
            Y = from->@y;
            W = from->@w;
            H = from->@h;
            ViewW = from->@view_w;
            ViewH = from->@view_h;
            TickRate = from->@tick_rate;
            SnapshotRate = from->@snapshot_rate;
            Tick = from->@tick;
            State = from->@state;
            Round = from->@round;
            Players = from->@players;
            Time = from->@time;
            TimeLeft = from->@time_left;
            You = from->@you;
            Leader = from->@leader;
            WaitsForReady = from->@waits_for_ready != 0;
            Score = from->@score;
            Winner = from->@winner;
            WinnerTeam = from->@winner_team;
            AllWon = from->@all_won != 0;
            Shared = copier.Data(from->@shared);
            ResultPending = from->@result_pending != 0;
            PrivateValues = copier.Data(from->@private_values);
            Art = copier.Text(from->@art);
            ScoreToWin = from->@score_to_win;
            TimeLimit = from->@time_limit;
            Scoring = from->@scoring;
            HasChat = from->@has_chat != 0;
        }
    }

    public struct Entity
    {
        /// <summary>Never reused in a match.</summary>
        public readonly uint Id;
        /// <summary>Its object's in the level, or 0.</summary>
        public readonly uint TiledId;
        public readonly uint Owner;
        /// <summary>From 1; 0 for none.</summary>
        public readonly int Team;
        public readonly string Kind;
        public readonly string Name;
        /// <summary>Where to draw it in this frame: predicted, or interpolated.</summary>
        public readonly double X;
        /// <summary>Where to draw it in this frame: predicted, or interpolated.</summary>
        public readonly double Y;
        /// <summary>Where to draw it in this frame: predicted, or interpolated.</summary>
        public readonly double W;
        /// <summary>Where to draw it in this frame: predicted, or interpolated.</summary>
        public readonly double H;
        public readonly double Vx;
        public readonly double Vy;
        /// <summary>A unit vector, where its kind has `facing`.</summary>
        public readonly double FacingX;
        /// <summary>A unit vector, where its kind has `facing`.</summary>
        public readonly double FacingY;
        /// <summary>As of the newest snapshot.</summary>
        public readonly double ServerX;
        /// <summary>As of the newest snapshot.</summary>
        public readonly double ServerY;
        public readonly double Score;
        public readonly int Health;
        public readonly int MaxHealth;
        /// <summary>0xRRGGBB, or -1 for none.</summary>
        public readonly int Color;
        /// <summary>Its kind's: drawing the lowest first, and players last, layers most games well.</summary>
        public readonly int Priority;
        public readonly bool Round;
        public readonly bool Visible;
        public readonly bool Solid;
        public readonly bool OneWay;
        public readonly bool IsPickup;
        public readonly bool IsHarmful;
        public readonly bool IsPlayer;
        public readonly bool IsBot;
        public readonly bool IsYou;
        public readonly bool Alive;
        public readonly bool Grounded;
        public readonly bool Invulnerable;
        public readonly bool Ready;
        public readonly bool Away;
        /// <summary>Whether those buttons do anything, rules aside.</summary>
        public readonly bool CanJump;
        /// <summary>Whether those buttons do anything, rules aside.</summary>
        public readonly bool CanDash;
        /// <summary>What the rules put in its `shared`.</summary>
        public readonly Data Shared;
        /// <summary>In radians, clockwise from +x; it turns smoothly, the short way round.</summary>
        public readonly double Angle;
        /// <summary>A map of its kind's `state`; of another player's, only the booleans.</summary>
        public readonly Data State;
        /// <summary>The time until you can dash again; 0 for others.</summary>
        public readonly double DashCooldown;
        /// <summary>Of what your controller spawned: the id that it had before the server's came; or 0.</summary>
        public readonly uint PredictedId;
        public readonly bool Dashing;
        /// <summary>It faces where its player aims.</summary>
        public readonly bool Aims;

        internal unsafe Entity(Native.tbx_entity_info* from, Copier copier)
        {
            Id = from->@id;
            TiledId = from->@tiled_id;
            Owner = from->@owner;
            Team = from->@team;
            Kind = copier.Text(from->@kind);
            Name = copier.Text(from->@name);
            X = from->@x;
            Y = from->@y;
            W = from->@w;
            H = from->@h;
            Vx = from->@vx;
            Vy = from->@vy;
            FacingX = from->@facing_x;
            FacingY = from->@facing_y;
            ServerX = from->@server_x;
            ServerY = from->@server_y;
            Score = from->@score;
            Health = from->@health;
            MaxHealth = from->@max_health;
            Color = from->@color;
            Priority = from->@priority;
            Round = from->@round != 0;
            Visible = from->@visible != 0;
            Solid = from->@solid != 0;
            OneWay = from->@one_way != 0;
            IsPickup = from->@is_pickup != 0;
            IsHarmful = from->@is_harmful != 0;
            IsPlayer = from->@is_player != 0;
            IsBot = from->@is_bot != 0;
            IsYou = from->@is_you != 0;
            Alive = from->@alive != 0;
            Grounded = from->@grounded != 0;
            Invulnerable = from->@invulnerable != 0;
            Ready = from->@ready != 0;
            Away = from->@away != 0;
            CanJump = from->@can_jump != 0;
            CanDash = from->@can_dash != 0;
            Shared = copier.Data(from->@shared);
            Angle = from->@angle;
            State = copier.Data(from->@state);
            DashCooldown = from->@dash_cooldown;
            PredictedId = from->@predicted_id;
            Dashing = from->@dashing != 0;
            Aims = from->@aims != 0;
        }
    }

    public struct Wall
    {
        /// <summary>A line has no width, or no height.</summary>
        public readonly double X;
        /// <summary>A line has no width, or no height.</summary>
        public readonly double Y;
        /// <summary>A line has no width, or no height.</summary>
        public readonly double W;
        /// <summary>A line has no width, or no height.</summary>
        public readonly double H;
        public readonly bool OneWay;
        public readonly bool Visible;

        internal unsafe Wall(Native.tbx_wall_info* from, Copier copier)
        {
            X = from->@x;
            Y = from->@y;
            W = from->@w;
            H = from->@h;
            OneWay = from->@one_way != 0;
            Visible = from->@visible != 0;
        }
    }

    public struct Shape
    {
        public readonly ShapeType Type;
        /// <summary>The box around it.</summary>
        public readonly double X;
        /// <summary>The box around it.</summary>
        public readonly double Y;
        /// <summary>The box around it.</summary>
        public readonly double W;
        /// <summary>The box around it.</summary>
        public readonly double H;
        public readonly bool OneWay;
        public readonly bool Visible;
        /// <summary>A polyline's, or a polygon's, which may be concave and wind either way.</summary>
        public readonly double[] Points;
        /// <summary>The triangles that fill a polygon, as three points each.</summary>
        public readonly double[] Triangles;

        internal unsafe Shape(Native.tbx_shape_info* from, Copier copier)
        {
            Type = from->@type;
            X = from->@x;
            Y = from->@y;
            W = from->@w;
            H = from->@h;
            OneWay = from->@one_way != 0;
            Visible = from->@visible != 0;
            Points = copier.Points(from->@points);
            Triangles = copier.Points(from->@triangles);
        }
    }

    public struct Team
    {
        public readonly string Name;
        public readonly double Score;

        internal unsafe Team(Native.tbx_team_info* from, Copier copier)
        {
            Name = copier.Text(from->@name);
            Score = from->@score;
        }
    }

    public struct Player
    {
        public readonly uint Id;
        /// <summary>From 1; 0 for none.</summary>
        public readonly int Team;
        public readonly string Name;
        public readonly double Score;
        public readonly bool IsBot;
        public readonly bool IsYou;
        public readonly bool Ready;
        public readonly bool Away;
        /// <summary>In game over.</summary>
        public readonly bool Won;

        internal unsafe Player(Native.tbx_player_info* from, Copier copier)
        {
            Id = from->@id;
            Team = from->@team;
            Name = copier.Text(from->@name);
            Score = from->@score;
            IsBot = from->@is_bot != 0;
            IsYou = from->@is_you != 0;
            Ready = from->@ready != 0;
            Away = from->@away != 0;
            Won = from->@won != 0;
        }
    }

    public struct Event
    {
        public readonly EventType Type;
        public readonly long Tick;
        /// <summary>Ids, or 0.</summary>
        public readonly uint Entity;
        /// <summary>Ids, or 0.</summary>
        public readonly uint Other;
        public readonly double Value;
        /// <summary>The centre of `entity`.</summary>
        public readonly double X;
        /// <summary>The centre of `entity`.</summary>
        public readonly double Y;
        public readonly string Name;
        public readonly Data Data;

        internal unsafe Event(Native.tbx_event_info* from, Copier copier)
        {
            Type = from->@type;
            Tick = from->@tick;
            Entity = from->@entity;
            Other = from->@other;
            Value = from->@value;
            X = from->@x;
            Y = from->@y;
            Name = copier.Text(from->@name);
            Data = copier.Data(from->@data);
        }
    }

    public struct Listing
    {
        public readonly string Code;
        public readonly MatchState State;
        public readonly int Players;
        public readonly int MaxPlayers;
        public readonly int Bots;
        public readonly int Spectators;
        public readonly string Level;
        /// <summary>What the rules put in `match.shared.title`, or "".</summary>
        public readonly string Title;

        internal unsafe Listing(Native.tbx_listing* from, Copier copier)
        {
            Code = copier.Text(from->@code);
            State = from->@state;
            Players = from->@players;
            MaxPlayers = from->@max_players;
            Bots = from->@bots;
            Spectators = from->@spectators;
            Level = copier.Text(from->@level);
            Title = copier.Text(from->@title);
        }
    }

    public struct Stats
    {
        /// <summary>As the game feels it: with the waits for a tick and a frame.</summary>
        public readonly double RoundTripMs;
        /// <summary>From the newest confirmed input to the snapshot that confirmed it.</summary>
        public readonly double InputLatencyMs;
        /// <summary>How far behind the newest snapshot others are drawn.</summary>
        public readonly double DelayMs;
        public readonly long Snapshots;
        public readonly long SnapshotsMissed;
        /// <summary>Snapshots that moved your predicted player.</summary>
        public readonly long Corrections;
        public readonly long InputsConfirmed;
        public readonly long InputsLate;
        public readonly long BytesReceived;
        public readonly long BytesSent;
        public readonly long Resumes;
        /// <summary>As forged, altered or replayed.</summary>
        public readonly long PacketsRejected;
        /// <summary>Snapshots in which your player was not as predicted, whether or not that moved it.</summary>
        public readonly long Mispredictions;

        internal unsafe Stats(Native.tbx_stats* from, Copier copier)
        {
            RoundTripMs = from->@round_trip_ms;
            InputLatencyMs = from->@input_latency_ms;
            DelayMs = from->@delay_ms;
            Snapshots = from->@snapshots;
            SnapshotsMissed = from->@snapshots_missed;
            Corrections = from->@corrections;
            InputsConfirmed = from->@inputs_confirmed;
            InputsLate = from->@inputs_late;
            BytesReceived = from->@bytes_received;
            BytesSent = from->@bytes_sent;
            Resumes = from->@resumes;
            PacketsRejected = from->@packets_rejected;
            Mispredictions = from->@mispredictions;
        }
    }
    // END GENERATED
}
