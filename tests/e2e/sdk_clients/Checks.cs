// Checks of the C# binding, against test_engines.py's game: CHECK ADDRESS
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Tickbox;

static class Checks
{
    static string address;

    static void Main(string[] arguments)
    {
        address = arguments[1];
        typeof(Checks).GetMethod(arguments[0]).Invoke(null, null);
    }

    static Client Join()
    {
        var options = new Dictionary<string, object> { ["hat"] = "féz" };
        var client = new Client(
            new ConnectOptions { Address = address, Name = "C♯", Options = options, Timeout = 30 });
        Until(client, () => client.You != null);
        return client;
    }

    static void Until(Client client, Func<bool> condition)
    {
        for (; !condition(); Thread.Sleep(5))
        {
            if (!Engine.NextFrame()) throw new TimeoutException();
            if (client.Update() == Status.Closed && !condition()) throw new Exception(client.Reason);
        }
    }

    static string Thrown(Action action)
    {
        try
        {
            action();
            return "nothing";
        }
        catch (Exception error)
        {
            return error.GetType().Name;
        }
    }

    public static void Values()
    {
        using (var client = Join())
        {
            var sent = new Dictionary<string, object> { ["list"] = new object[] { 1, 2.5, "é", true }, ["n"] = -3 };
            client.Send("echo", sent);
            Until(client, () => client.Events.Any(each => each.Name == "echo"));
            var data = client.Events.First(each => each.Name == "echo").Data;
            var copy = (Dictionary<object, object>)data.ToObject();
            Console.WriteLine(string.Join(" ", client.You.Value.Name, client.You.Value.Shared["hat"].Text(),
                data["n"].Number(), data["list"][2].Text(), data["none"][4].Kind,
                string.Join(",", (object[])copy["list"]),
                client.Shapes.Last().Type, client.Shapes.Last().Points.Length, string.Join(",", client.Buttons)));
            var cycle = new object[1];
            cycle[0] = cycle;
            client.Update();
            Console.WriteLine(string.Join(" ", Thrown(() => data.Number()), Thrown(() => client.Send("echo", cycle)),
                Thrown(() => client.Send("echo", new string('x', 300))), Thrown(() => client.Send("echo", client))));
            client.Leave();
            Until(client, () => client.Status == Status.Closed);
            Console.WriteLine(client.ReasonCode);
        }
    }

    static int Frame(Client client, int number)
    {
        var pickups = 0;
        client.Move(1, 0);
        client.Button("dash", number % 2 == 0);
        client.Update();
        foreach (var entity in client.Entities)
            Engine.DrawBox(entity.X, entity.Shared["hat"].Text("").Length, entity.W, entity.H);
        foreach (var player in client.Players)
            Engine.DrawBox(player.Score, player.Name.Length, client.You.Value.X, client.Notice.Length);
        foreach (var happened in client.Events) pickups += happened.Type == EventType.Pickup ? 1 : 0;
        Thread.Sleep(5);
        return pickups;
    }

    public static void Garbage()
    {
        using (var client = Join())
        {
            for (int pickups = 0, frame = 0; pickups < 2 && frame < 6000; frame++) pickups += Frame(client, frame);
            long before = GC.GetAllocatedBytesForCurrentThread(), counted = 0;
            for (var frame = 0; counted < 5 && frame < 6000; frame++) counted += Frame(client, frame);
            var inFrames = GC.GetAllocatedBytesForCurrentThread() - before;
            client.You.Value.Shared.ToObject();
            var counts = GC.GetAllocatedBytesForCurrentThread() - before > inFrames;
            Console.WriteLine($"{inFrames} bytes for {counted} pickups, and the counter works: {counts}");
        }
    }

    public static void Disposal()
    {
        var client = Join();
        Until(client, () => client.You.Value.Shared.Count > 0);
        var updater = new Thread(() => Console.WriteLine(Thrown(() => Until(client, () => false))));
        updater.Start();
        client.Dispose();
        updater.Join();
        client.Dispose();
        Console.WriteLine(client.You.Value.Shared["hat"].Text());
    }

    public static void Play()
    {
        using (var client = Join())
        {
            client.Move(1, 0);
            Until(client, () => client.Status == Status.Closed);
        }
    }
}
