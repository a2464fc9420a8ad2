package main

import (
	"context"
	"io"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "bot/refereev1"
)

func main() {
	log.SetFlags(0)
	address := os.Getenv("REFEREE_ADDRESS")
	if address == "" {
		log.Fatal("REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`.")
	}
	if err := converse(address, os.Getenv("REFEREE_TOKEN")); err != io.EOF {
		log.Fatalf("The stream to the referee at %s failed: %v", address, err)
	}
}

// converse plays match after match. It returns io.EOF when the referee ends the stream.
func converse(address, token string) error {
	connection, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer connection.Close()
	stream, err := pb.NewRefereeServiceClient(connection).Play(context.Background())
	if err != nil {
		return err
	}
	// A Send that fails ends the stream, and the next Recv says why.
	_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Hello{Hello: &pb.Hello{Token: token}}})

	var player *bot
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		switch message := response.Message.(type) {
		case *pb.PlayResponse_MatchStart:
			player = newBot(message.MatchStart)
		case *pb.PlayResponse_Turn:
			answer := player.choose(message.Turn)
			_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Answer{Answer: answer}})
		}
	}
}
