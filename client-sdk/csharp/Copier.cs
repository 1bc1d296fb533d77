using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickbox
{
    /// <summary>
    /// Copies what the library returns into managed memory that is used again, so that no struct points into a client
    /// that may be gone.
    /// </summary>
    sealed unsafe class Copier
    {
        const int MaxTexts = 16384; // a game may send a new text at every tick

        readonly Dictionary<ulong, KeyValuePair<byte[], string>> texts =
            new Dictionary<ulong, KeyValuePair<byte[], string>>();
        readonly Dictionary<string, byte[]> encoded = new Dictionary<string, byte[]>();
        int used;

        /// <summary>The data of this frame.</summary>
        public byte[] Bytes { get; private set; } = new byte[4096];
        public long Frame { get; private set; }

        public void StartFrame()
        {
            used = 0;
            Frame++;
        }

        public string Text(byte* text)
        {
            var size = 0;
            while (text[size] != 0) size++;
            return Text(text, size);
        }

        public string Text(byte* text, int size)
        {
            var hash = 14695981039346656037; // FNV-1a
            for (var index = 0; index < size; index++) hash = unchecked((hash ^ text[index]) * 1099511628211);
            KeyValuePair<byte[], string> known;
            if (texts.TryGetValue(hash, out known) && Equal(known.Key, text, size)) return known.Value;
            if (texts.Count == MaxTexts) texts.Clear();
            var bytes = new byte[size];
            Marshal.Copy((IntPtr)text, bytes, 0, size);
            return (texts[hash] = new KeyValuePair<byte[], string>(bytes, Encoding.UTF8.GetString(bytes))).Value;
        }

        /// <summary>With a terminator.</summary>
        public byte[] Utf8(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            byte[] bytes;
            if (encoded.TryGetValue(text, out bytes)) return bytes;
            if (encoded.Count == MaxTexts) encoded.Clear();
            return encoded[text] = Encoding.UTF8.GetBytes(text + "\0");
        }

        public Data Data(Native.tbx_data data)
        {
            var size = (int)data.size;
            if (size == 0) return default(Data);
            var bytes = Bytes;
            if (used + size > bytes.Length) Array.Resize(ref bytes, 2 * (used + size));
            Marshal.Copy((IntPtr)data.bytes, Bytes = bytes, used, size);
            used += size;
            return new Data(this, used - size, size);
        }

        public double[] Points(Native.tbx_points points)
        {
            if (points.count == UIntPtr.Zero) return Array.Empty<double>();
            var numbers = new double[2 * (int)points.count];
            Marshal.Copy((IntPtr)points.xy, numbers, 0, numbers.Length);
            return numbers;
        }

        static bool Equal(byte[] known, byte* text, int size)
        {
            var same = 0;
            while (same < size && same < known.Length && known[same] == text[same]) same++;
            return same == size && same == known.Length;
        }
    }
}
