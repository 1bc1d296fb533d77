// The engine that the C# guide's client expects. It holds the stick right until it has something to say.
using System;
using System.Threading;

static class Engine
{
    const int MaxFrames = 6000;
    public const double StickX = 1, StickY = 0;
    static int frames, boxes;

    public static bool NextFrame()
    {
        Thread.Sleep(5);
        return frames++ < MaxFrames;
    }

    public static void DrawBox(double x, double y, double w, double h) => boxes += w > 0 && h > 0 ? 1 : 0;

    public static void Say(string text)
    {
        Console.WriteLine(boxes > 0 ? text : text + " (and nothing was drawn)");
        frames = MaxFrames;
    }
}
