using System;
using System.Collections.Generic;

namespace Tickbox
{
    /// <summary>
    /// A game's own value, most often a map. It lasts until the client's next update: keep ToObject's result instead.
    /// Nothing else here allocates. What is missing is nil, so lookups can be chained.
    /// </summary>
    public unsafe struct Data
    {
        readonly Copier copier;
        readonly long frame;
        readonly int start, size;

        internal Data(Copier copier, int start, int size)
        {
            this.copier = copier;
            this.start = start;
            this.size = size;
            frame = copier.Frame;
        }

        public ItemKind Kind => First.type;
        /// <summary>Of a list's values, or a map's pairs.</summary>
        public int Count => Kind == ItemKind.List || Kind == ItemKind.Map ? (int)First.size : 0;

        /// <summary>A list's value, or the value of a map's pair.</summary>
        public Data this[int index] => Member(index, Kind == ItemKind.Map ? 2 * index + 1 : index);

        public Data this[string key]
        {
            get
            {
                var member = Kind == ItemKind.Map ? Member(0, 0) : default(Data);
                for (var left = member.size == 0 ? 0 : Count; left > 0; left--, member = member.Next.Next)
                    if (member.Text() == key) return member.Next;
                return default(Data);
            }
        }

        /// <summary>The key of a map's pair.</summary>
        public Data Key(int index) => Kind == ItemKind.Map ? Member(index, 2 * index) : default(Data);

        /// <summary>A boolean reads as 0 or 1.</summary>
        public double Number(double fallback = 0) =>
            Kind == ItemKind.Number || Kind == ItemKind.Bool ? First.number : fallback;

        public bool Flag() => Number() != 0;

        public string Text(string fallback = null)
        {
            if (Kind != ItemKind.Text) return fallback;
            fixed (byte* bytes = copier.Bytes)
                return copier.Text(bytes + AfterFirst.start - (int)First.size, (int)First.size);
        }

        /// <summary>As null, a bool, a double, a string, a byte[], an object[] or a Dictionary.</summary>
        public object ToObject()
        {
            switch (Kind)
            {
                case ItemKind.Bool: return Flag();
                case ItemKind.Number: return Number();
                case ItemKind.Text: return Text();
                case ItemKind.Bytes:
                    var bytes = new byte[(int)First.size];
                    Array.Copy(copier.Bytes, AfterFirst.start - bytes.Length, bytes, 0, bytes.Length);
                    return bytes;
                case ItemKind.List:
                    var list = new object[Count];
                    var value = AfterFirst;
                    for (var index = 0; index < list.Length; index++, value = value.Next)
                        list[index] = value.ToObject();
                    return list;
                case ItemKind.Map:
                    var map = new Dictionary<object, object>();
                    var key = AfterFirst;
                    for (var left = Count; left > 0; left--, key = key.Next.Next)
                        map[key.ToObject() ?? ""] = key.Next.ToObject();
                    return map;
                default: return null;
            }
        }

        Native.tbx_item First
        {
            get
            {
                Native.tbx_item item;
                Take(out item);
                return item;
            }
        }

        Data AfterFirst
        {
            get
            {
                Native.tbx_item item;
                return Take(out item);
            }
        }

        /// <summary>What follows this whole value.</summary>
        Data Next
        {
            get
            {
                var rest = this;
                for (long left = 1; left > 0 && rest.size > 0; left--)
                {
                    Native.tbx_item item;
                    rest = rest.Take(out item);
                    if (item.type == ItemKind.List) left += (long)item.size;
                    if (item.type == ItemKind.Map) left += 2 * (long)item.size;
                }
                return rest;
            }
        }

        Data Member(int index, int skipped)
        {
            if (index < 0 || index >= Count) return default(Data);
            var member = AfterFirst;
            while (skipped-- > 0) member = member.Next;
            return member;
        }

        /// <summary>Reads the first item, and returns what follows it.</summary>
        Data Take(out Native.tbx_item item)
        {
            var read = default(Native.tbx_item);
            item = read;
            if (size == 0) return this;
            if (frame != copier.Frame)
                throw new InvalidOperationException("This Data is from before the client's last Update.");
            fixed (byte* bytes = copier.Bytes)
            {
                var rest = new Native.tbx_data { bytes = bytes + start, size = (UIntPtr)size };
                if (Native.tbx_data_next(&rest, &read) == 0) return default(Data);
                item = read;
                return new Data(copier, start + size - (int)rest.size, (int)rest.size);
            }
        }
    }
}
