// ASP.NET Core SignalR with one group for each room. The hub method Publish broadcasts, and so does a POST to /rooms/NAME.
using Microsoft.AspNetCore.SignalR;

var builder = WebApplication.CreateBuilder(args);
builder.Logging.SetMinimumLevel(LogLevel.Warning);
builder.Services.AddSignalR(options => options.KeepAliveInterval = TimeSpan.FromSeconds(3));
builder.Services.AddSingleton<RedisRelay>().AddHostedService(services => services.GetRequiredService<RedisRelay>());

var app = builder.Build();
// A client that asks for a stateful session gets one. It lives in this node's memory.
app.MapHub<ChatHub>("/chat", options => options.AllowStatefulReconnects = true);
app.MapPost("/rooms/{room}", async (string room, HttpRequest request, RedisRelay relay) =>
    await relay.Publish(room, await new StreamReader(request.Body).ReadToEndAsync()));
app.Run();

class ChatHub(RedisRelay relay) : Hub
{
    public Task Join(string room) => Groups.AddToGroupAsync(Context.ConnectionId, room);

    public Task Leave(string room) => Groups.RemoveFromGroupAsync(Context.ConnectionId, room);

    public Task Publish(string room, string text) => relay.Publish(room, text);
}
