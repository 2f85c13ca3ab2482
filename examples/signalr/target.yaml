# Install the .NET 8 SDK, and run "dotnet build -c Release" in this folder first.
# The nodes are connected by RedisRelay.cs, and not by Microsoft's Redis backplane.
name: signalr
command: [dotnet, bin/Release/net8.0/Chat.dll, "--urls=http://127.0.0.1:{port}"]
subscribe: http://127.0.0.1:{port}/chat
protocol: signalr
method: Join
leave-method: Leave
arguments: ["{room}"]
publish:
  via: socket
  to: Publish
  body: '"{room}","{payload}"'
