using System.Net.Sockets;
using System.Text;
using Microsoft.AspNetCore.SignalR;

/// <summary>
/// Connects the nodes through Redis Pub/Sub with nothing but the framework. This is NOT Microsoft's Redis backplane,
/// so results say nothing about that package. In an application, use AddStackExchangeRedis() instead of this class,
/// which knows no passwords and no TLS.
/// </summary>
class RedisRelay(IHubContext<ChatHub> hub, ILogger<RedisRelay> log) : BackgroundService
{
    const string Prefix = "room:";
    static readonly Uri Redis = new(Environment.GetEnvironmentVariable("REDIS_URL") ?? "redis://127.0.0.1:6379");

    readonly SemaphoreSlim publishing = new(1);
    Connection? publisher;

    public async Task Publish(string room, string text)
    {
        await publishing.WaitAsync();
        try
        {
            publisher ??= new Connection();
            await publisher.Send("PUBLISH", Prefix + room, text);
            await publisher.Read(CancellationToken.None);
        }
        catch (IOException)
        {
            publisher?.Dispose();
            publisher = null;
            throw;
        }
        finally
        {
            publishing.Release();
        }
    }

    protected override async Task ExecuteAsync(CancellationToken stopping)
    {
        while (true)
        {
            try
            {
                using var subscriber = new Connection();
                await subscriber.Send("PSUBSCRIBE", Prefix + "*");
                while (true)
                {
                    if (await subscriber.Read(stopping) is ["pmessage", _, var channel, var text])
                    {
                        await hub.Clients.Group(channel[Prefix.Length..]).SendAsync("message", text, stopping);
                    }
                }
            }
            catch (Exception e) when (e is IOException or SocketException)
            {
                log.LogWarning("Cannot read from Redis, and will try again: {Cause}", e.Message);
                await Task.Delay(200, stopping);
            }
        }
    }

    sealed class Connection : IDisposable
    {
        readonly TcpClient socket = new(Redis.Host, Redis.Port) { NoDelay = true };

        // Redis gives lengths in bytes, and Latin-1 has one character for each.
        readonly StreamReader reader;

        public Connection() => reader = new StreamReader(socket.GetStream(), Encoding.Latin1);

        public ValueTask Send(params string[] words) => socket.GetStream().WriteAsync(Encoding.UTF8.GetBytes(
            $"*{words.Length}\r\n" + string.Concat(words.Select(word => $"${Encoding.UTF8.GetByteCount(word)}\r\n{word}\r\n"))));

        /// <summary>Reads one reply, and returns its strings and numbers.</summary>
        public async Task<List<string>> Read(CancellationToken stopping)
        {
            var values = new List<string>();
            for (int left = 1; left > 0; left--)
            {
                string line = await reader.ReadLineAsync(stopping) ?? throw new IOException("Redis closed the connection");
                if (line[0] == '*')
                {
                    left += int.Parse(line[1..]);
                }
                else if (line[0] == '$')
                {
                    var bytes = new char[int.Parse(line[1..]) + "\r\n".Length];
                    if (await reader.ReadBlockAsync(bytes, stopping) < bytes.Length)
                    {
                        throw new IOException("Redis closed the connection");
                    }
                    values.Add(Encoding.UTF8.GetString(Encoding.Latin1.GetBytes(bytes[..^2])));
                }
                else
                {
                    values.Add(line[0] == '-' ? throw new IOException(line[1..]) : line[1..]);
                }
            }
            return values;
        }

        public void Dispose() => socket.Dispose();
    }
}
