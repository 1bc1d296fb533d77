using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickbox
{
    /// <summary>Gives the library texts and data that stay in place for the length of a call.</summary>
    sealed unsafe class Pins : IDisposable
    {
        const int MaxData = 256; // bytes, and so items: which also ends a value that holds itself
        const string TooLarge = "The data is past the limit of 256 bytes.";

        readonly List<GCHandle> pinned = new List<GCHandle>();

        public byte* Text(string text) => text == null ? null : (byte*)Pin(Encoding.UTF8.GetBytes(text + "\0"));

        public Native.tbx_data Data(object value)
        {
            if (value == null) return default(Native.tbx_data);
            var items = new List<Native.tbx_item>();
            Add(items, value);
            Native.tbx_data data;
            fixed (Native.tbx_item* first = items.ToArray())
                data = Native.tbx_data_build(Pin(new byte[MaxData]), (UIntPtr)MaxData, first, (UIntPtr)items.Count);
            if ((ulong)data.size > MaxData) throw new ArgumentException(TooLarge);
            return data;
        }

        public void Dispose() => pinned.ForEach(pin => pin.Free());

        void* Pin(byte[] bytes)
        {
            pinned.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return (void*)pinned[pinned.Count - 1].AddrOfPinnedObject();
        }

        void Add(List<Native.tbx_item> items, object value)
        {
            if (items.Count == MaxData) throw new ArgumentException(TooLarge);
            items.Add(ItemOf(value));
            if (value is IDictionary)
            {
                foreach (DictionaryEntry pair in (IDictionary)value)
                {
                    Add(items, pair.Key);
                    Add(items, pair.Value);
                }
            }
            else if (value is ICollection && !(value is byte[]))
            {
                foreach (var member in (ICollection)value) Add(items, member);
            }
        }

        Native.tbx_item ItemOf(object value)
        {
            var bytes = value is string ? Encoding.UTF8.GetBytes((string)value) : value as byte[];
            var item = default(Native.tbx_item);
            if (bytes != null)
            {
                item.type = value is string ? ItemKind.Text : ItemKind.Bytes;
                item.bytes = (byte*)Pin(bytes);
                item.size = (UIntPtr)bytes.Length;
            }
            else if (value is ICollection)
            {
                item.type = value is IDictionary ? ItemKind.Map : ItemKind.List;
                item.size = (UIntPtr)((ICollection)value).Count;
            }
            else if (value is IConvertible && !(value is char || value is DateTime))
            {
                item.type = value is bool ? ItemKind.Bool : ItemKind.Number;
                item.number = Convert.ToDouble(value);
            }
            else if (value != null)
            {
                throw new ArgumentException($"The data holds a {value.GetType().Name}, which cannot be sent.");
            }
            return item;
        }
    }
}
