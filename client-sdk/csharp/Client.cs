using System;
using System.Collections.Generic;

namespace Tickbox
{
    /// <summary>
    /// Connect; then each frame set the input, update, and draw. Use a client from one thread at a time. A frame
    /// allocates nothing, except for a text that it has not seen before and for the shapes of a new level.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        readonly ClientHandle handle;
        readonly Copier copier = new Copier();
        readonly Items<Entity> entities = new Items<Entity>();
        readonly Items<Player> players = new Items<Player>();
        readonly Items<Team> teams = new Items<Team>();
        readonly Items<Event> events = new Items<Event>();
        readonly Items<Listing> listings = new Items<Listing>();
        readonly Items<string> buttons = new Items<string>();
        readonly Items<Wall> walls = new Items<Wall>();
        readonly Items<Shape> shapes = new Items<Shape>();
        readonly Dictionary<uint, int> indexOfId = new Dictionary<uint, int>();
        uint shownLevel;

        /// <summary>A network failure shows in the status, and never throws.</summary>
        public Client(ConnectOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            using (var pins = new Pins())
            {
                var given = options.ToNative(pins);
                handle = Native.tbx_client_connect_sized(&given, (UIntPtr)sizeof(Native.tbx_client_options));
            }
        }

        /// <summary>Null until it has connected.</summary>
        public Match? Match { get; private set; }
        public Stats Stats { get; private set; }
        /// <summary>Null for a spectator.</summary>
        public Entity? You => Find(Match?.You ?? 0);
        /// <summary>Oldest first. Each update refills this list and the others.</summary>
        public Items<Entity> Entities => entities;
        public Items<Player> Players => players;
        /// <summary>Team 1 is at 0.</summary>
        public Items<Team> Teams => teams;
        /// <summary>Those that the last update brought.</summary>
        public Items<Event> Events => events;
        public Items<Listing> Listings => listings;
        public Items<string> Buttons => buttons;
        public Items<Wall> Walls => walls;
        public Items<Shape> Shapes => shapes;

        public Entity? Find(uint id)
        {
            int index;
            return indexOfId.TryGetValue(id, out index) ? entities[index] : (Entity?)null;
        }

        /// <summary>Receives, predicts and sends. Call it at any frame rate.</summary>
        public Status Update()
        {
            var isHeld = false;
            try
            {
                handle.DangerousAddRef(ref isHeld); // what the library returns must outlast the copying
                var status = Native.tbx_client_update(handle);
                copier.StartFrame();
                CopyFrame();
                if (LevelVersion != shownLevel) CopyLevel();
                return status;
            }
            finally
            {
                if (isHeld) handle.DangerousRelease();
            }
        }

        /// <summary>
        /// To the game's message rule. The data is null, a bool, a number, a string, bytes, or a list or a dictionary
        /// of those. Returns false if nothing was sent.
        /// </summary>
        /// <exception cref="ArgumentException">The data has another type, or is past 256 bytes.</exception>
        public bool Send(string name, object data = null)
        {
            using (var pins = new Pins())
                return Native.tbx_client_send(handle, copier.Utf8(name), pins.Data(data)) != 0;
        }

        /// <summary>Tells the server, if it can at once. What was read from the client stays readable.</summary>
        public void Dispose() => handle.Dispose();

        // BEGIN GENERATED methods, by client-sdk/tools/generate_bindings.py
        public Status Status =>
            Native.tbx_client_status(handle);

        /// <summary>Changes the bad network of the options, at any time.</summary>
        public void Impair(double latencyMs, double jitterMs, double lossPercent) =>
            Native.tbx_client_impair(handle, latencyMs, jitterMs, lossPercent);

        /// <summary>Starts to leave. Keep updating until it is closed, to be sure that the server has heard.</summary>
        public void Leave() =>
            Native.tbx_client_leave(handle);

        /// <summary>Closes without leaving, with the reason "suspended". The seat waits for as long as after a dropped
        /// connection.</summary>
        public void Suspend() =>
            Native.tbx_client_suspend(handle);

        /// <summary>A text with which a new client can take this one's seat, as after a reload. Empty until it has a
        /// seat. Keep it secret.</summary>
        public string ResumeKey =>
            copier.Text(Native.tbx_client_resume_key(handle));

        /// <summary>Why it closed, for a person and for a program ("full", "no_such_match", "wrong_version",
        /// "timed_out"...). Both are "" until then.</summary>
        public string Reason =>
            copier.Text(Native.tbx_client_reason(handle));

        /// <summary>Why it closed, for a person and for a program ("full", "no_such_match", "wrong_version",
        /// "timed_out"...). Both are "" until then.</summary>
        public string ReasonCode =>
            copier.Text(Native.tbx_client_reason_code(handle));

        /// <summary>What the server last announced, for a person and for a program: "draining" says that it will stop
        /// after this round. Both are "" until then.</summary>
        public string Notice =>
            copier.Text(Native.tbx_client_notice(handle));

        /// <summary>What the server last announced, for a person and for a program: "draining" says that it will stop
        /// after this round. Both are "" until then.</summary>
        public string NoticeCode =>
            copier.Text(Native.tbx_client_notice_code(handle));

        /// <summary>Input holds until it is changed. Vectors are capped at length 1.</summary>
        public void Move(double x, double y) =>
            Native.tbx_client_move(handle, x, y);

        /// <summary>Input holds until it is changed. Vectors are capped at length 1.</summary>
        public void Aim(double x, double y) =>
            Native.tbx_client_aim(handle, x, y);

        /// <summary>A press counts even if it is released before the next update. The buttons are "jump", "dash" and
        /// the game's own; for any other this gives false.</summary>
        public bool Button(string name, bool down) =>
            Native.tbx_client_button(handle, copier.Utf8(name), (byte)(down ? 1 : 0)) != 0;

        /// <summary>The value that was last mispredicted, such as "state.fuel: predicted 3, server 5"; or "".</summary>
        public string Misprediction =>
            copier.Text(Native.tbx_client_misprediction(handle));

        /// <summary>Why this client does not run the game's controllers, and so does not predict your player; or
        /// "".</summary>
        public string ControllerError =>
            copier.Text(Native.tbx_client_controller_error(handle));

        /// <summary>A number that changes whenever the walls may have, and is 0 until the client has
        /// connected.</summary>
        public uint LevelVersion =>
            Native.tbx_client_level_version(handle);

        /// <summary>Heeded from the leader alone.</summary>
        public bool Pause(bool paused) =>
            Native.tbx_client_pause(handle, (byte)(paused ? 1 : 0)) != 0;

        public bool Ready(bool ready) =>
            Native.tbx_client_ready(handle, (byte)(ready ? 1 : 0)) != 0;

        /// <summary>The centre of a spectator's view.</summary>
        public bool Follow(uint player) =>
            Native.tbx_client_follow(handle, player) != 0;
        // END GENERATED

        void CopyFrame()
        {
            var match = Native.tbx_client_match(handle);
            Match = match == null ? (Match?)null : new Match(match, copier);
            Stats = new Stats(Native.tbx_client_stats(handle), copier);
            entities.Clear();
            for (Native.tbx_entity_info* each; (each = Native.tbx_client_entity(handle, entities.Next)) != null;)
                entities.Add(new Entity(each, copier));
            indexOfId.Clear();
            for (var index = 0; index < entities.Count; index++) indexOfId[entities[index].Id] = index;
            players.Clear();
            for (Native.tbx_player_info* each; (each = Native.tbx_client_player(handle, players.Next)) != null;)
                players.Add(new Player(each, copier));
            teams.Clear();
            for (Native.tbx_team_info* each; (each = Native.tbx_client_team(handle, teams.Next)) != null;)
                teams.Add(new Team(each, copier));
            events.Clear();
            for (Native.tbx_event_info* each; (each = Native.tbx_client_event(handle, events.Next)) != null;)
                events.Add(new Event(each, copier));
            listings.Clear();
            for (Native.tbx_listing* each; (each = Native.tbx_client_listing(handle, listings.Next)) != null;)
                listings.Add(new Listing(each, copier));
        }

        void CopyLevel()
        {
            shownLevel = LevelVersion;
            buttons.Clear();
            for (byte* each; (each = Native.tbx_client_button_name(handle, buttons.Next)) != null;)
                buttons.Add(copier.Text(each));
            walls.Clear();
            for (Native.tbx_wall_info* each; (each = Native.tbx_client_wall(handle, walls.Next)) != null;)
                walls.Add(new Wall(each, copier));
            shapes.Clear();
            for (Native.tbx_shape_info* each; (each = Native.tbx_client_shape(handle, shapes.Next)) != null;)
                shapes.Add(new Shape(each, copier));
        }
    }
}
